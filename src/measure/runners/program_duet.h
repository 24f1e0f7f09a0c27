/* One case of two Google Benchmark programs, or of one, run once in fresh processes. */
#ifndef MEASURE_RUNNERS_PROGRAM_DUET_H
#define MEASURE_RUNNERS_PROGRAM_DUET_H

#include "measure/runners/program_output.h"
#include "measure/runners/program_preload.h"

/* In the name of a case that the library itself times by another clock. */
#define NOT_BY_CPU_TIME "/(real|manual)_time(/|$)"

typedef enum {
    DUET_APART,   /* one after the other */
    DUET_TURNS,   /* which end between repetitions */
    DUET_ONE_CPU, /* at once, so that the system makes them take turns: only CPU times are of use */
} DuetWay;

typedef struct {
    const LiveSide *const *sides;
    const char *const *names; /* what each side calls the case; NULL where it is not to run */
    const char *preload;      /* the path of abba-turns.so, or NULL to do without */
    DuetWay way;
    bool warm_up;
    guint first; /* the side that starts */
    double turn; /* the least seconds that a repetition times */
    /* What a repetition is to have, from `iterations_near`, in about 1.4 turns; 0: any number. A
     * result with another number is worthless. */
    gint64 iterations[2];
    guint repetitions;
    double timeout;
    guint64 seed;
} DuetRequest;

typedef struct {
    Printout printouts[2];
    const Benchmark *results[2]; /* in the printouts; NULL where there is none */
    TurnNotes notes[2];          /* all zero where the preloaded library saw nothing */
    bool cpu_time;               /* the results hold CPU time, since it is the same but steadier */
    double seconds;
} Duet;

/* The nearest number of iterations that the library can be led to. */
gint64 iterations_near(double wanted);

/* Fills a zeroed Duet. False if a process cannot be started, and on an interrupt. */
bool duet_run(Duet *duet, const DuetRequest *request, GError **error);
void duet_clear(Duet *duet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Duet, duet_clear)

/* Whether other threads or processes did a share of the work. */
static inline bool had_help(const TurnNotes *notes) {
    return notes->other_timers || notes->other_cpu > notes->own_cpu / 100;
}

#endif
