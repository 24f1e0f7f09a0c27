/* The one launcher. No process that it starts outlives the tool. */
#ifndef SYSTEM_PROCESS_H
#define SYSTEM_PROCESS_H

#include "log/error.h"

#include <poll.h>
#include <stdint.h>

/* A command that prints more is stopped. */
enum { FLOOD_MEBIBYTES = 64 };

typedef enum {
    PROCESS_TOOL,    /* git, make, a compiler or gnuplot: it runs even after an interrupt */
    PROCESS_COMMAND, /* a user's: its whole process group ends when it does */
    PROCESS_WORKER,  /* makes a group of its own; only the start of what it prints is kept */
    PROCESS_KEEPER,  /* a worker that ends what it started, so it is asked to end and not killed */
} ProcessKind;

typedef struct {
    ProcessKind kind;
    const char *const *argv;
    const char *directory;       /* NULL: this one */
    const char *const *settings; /* K=V to add to its environment, or NULL */
    const char *input;           /* its standard input; NULL gives it none */
    const int *passed;           /* two descriptors that become its 3 and 4, or NULL */
    void (*on_line)(const char *line, void *context); /* hears each line of either stream */
    void *context;
} Launch;

typedef enum {
    ENDING_EXITED,
    ENDING_CRASHED,
    ENDING_TIMED_OUT,
    ENDING_FLOODED,
    ENDING_INTERRUPTED,
    ENDING_WOKEN, /* it still runs, and the descriptor that was watched can be read */
} Ending;

typedef struct {
    Ending ending;
    int code; /* the exit status, or the signal of a crash */
    GString *output, *errors;
    GPid id; /* 0 once it has ended */
    /* The rest is the launcher's own. */
    Launch launch;
    GPid guard;
    int lifeline;
    struct pollfd watched[3];
    gsize heard[2];
} Process;

/* Fills a zeroed or cleared Process. A tool gets no variable of an enclosing make or git. */
bool process_start(Process *process, Launch launch, GError **error);

/* Keeps what it prints until it ends, or until `wake`, unless that is -1, can be read. The timeout
 * starts again whenever `heartbeat`, which may be NULL, moves. Any ending but the last stops it. */
Ending process_watch(Process *process, double timeout, int wake,
                     const volatile uint64_t *heartbeat);

/* Kills it if it still runs, and records how it ended. */
void process_stop(Process *process);
void process_clear(Process *process);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Process, process_clear)

/* Starts it, and watches it to its end. False only if it cannot be started. */
bool process_run(Process *process, Launch launch, double timeout, GError **error);

static inline bool process_succeeded(const Process *process) {
    return process->ending == ENDING_EXITED && process->code == 0;
}

/* The first or the last line with words in it, cut to fit in a message. The caller frees it. */
char *printed_line(const GString *printed, bool last);

/* Runs a tool, and gives its standard output less the last newline; or NULL, with its standard
 * error in the error. The caller frees it. */
char *tool_output(Launch launch, GError **error);
#define TOOL(where, error, ...) \
    tool_output((Launch){.argv = (const char *[]){__VA_ARGS__, NULL}, .directory = (where)}, error)

/* Frees a tool's output, and says whether there was any. */
bool succeeded(char *output);

#endif
