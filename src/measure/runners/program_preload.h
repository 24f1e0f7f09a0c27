/* What abba shares with the library that it preloads into a Google Benchmark program. */
#ifndef MEASURE_RUNNERS_PROGRAM_PRELOAD_H
#define MEASURE_RUNNERS_PROGRAM_PRELOAD_H

#include <stdint.h>

/* The program's descriptors: a socket to the other program, and a file that is one TurnNotes.
 * A turn is passed on as an int, the number of the CPU that it ended on. */
enum { TURN_SOCKET = 3, TURN_NOTES = 4 };

enum { MOST_STEPS = 10 };

typedef struct {
    double least_turn; /* a turn ends at the first stop of a timer after this many timed seconds */
    double steps[MOST_STEPS]; /* the CPU seconds that the first timers are to read, up to a 0 */
    int32_t home;             /* one more than the CPU that the timing thread is to stay on, or 0 */
    /* The library fills in the rest at the end of each turn. They count from when the first timer
     * started, and leave out the other program's turns. */
    uint64_t turns;
    double seconds;
    double own_cpu, other_cpu; /* seconds of the timing thread; of other threads and children */
    int64_t waits;             /* how often it gave up the CPU of its own accord */
    int64_t written;           /* blocks written to files, since the program started */
    int32_t owner;             /* the first thread to start a timer, which alone takes turns */
    int32_t other_timers;      /* not 0 if another thread started one too */
} TurnNotes;

#endif
