/* What the commands that run kernels share: their flags, and getting from those to a plan. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "cli/cli.h"
#include "measure/measure.h"

/* 128 + SIGINT, as a shell would give: an interrupted run must not pass a gate. */
enum { EXIT_INTERRUPTED = 130 };

/* Groups of flags, beyond the common ones in the Usage. */
enum {
    LIVE_SIDE = 1,     /* --side, --var */
    LIVE_TARGET = 2,   /* --device */
    LIVE_RUN = 4,      /* --threads, --isa, --seed, --timeout */
    LIVE_TIMING = 8,   /* --budget, --rounds, --cold */
    LIVE_LADDER = 16,  /* --threads or --isa may be a list */
    LIVE_SHARD = 32,   /* --shard, --dry-run */
    LIVE_EXEC = 64,    /* --before-exec, --after-exec, --rename */
    LIVE_FOLDER = 128, /* a lone operand is a folder of logs, and no suite */
    LIVE_MEASURE = LIVE_TARGET | LIVE_RUN | LIVE_TIMING,
};

typedef struct {
    Options options;
    char *side, **variables, *devices, *isa;
    int threads;
    const char *ladder; /* "threads" or "isa", if that flag is a list; otherwise NULL */
    char **rungs;       /* the list */
    bool budget_given, timeout_given;
    char *commands[2]; /* before's and after's; either both or neither is set */
    char *root;
    Suite *suite; /* of the first operand, if there is one */
    GPtrArray *cases;
    Plan plan;
} Live;

/* Parses the arguments into a zeroed Live, reads the suite, and takes the project's lock. The
 * Usage's more_entries are taken for the groups' flags. With commands or a folder, there is no
 * suite, project or lock. */
bool live_start(Live *live, Usage usage, unsigned groups, int argc, char **argv, GError **error);
void live_clear(Live *live);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Live, live_clear)

/* A request for a side with the run's device, instruction set and threads; and that, opened. */
SideRequest live_request(const Live *live, const char *side, char **variables);
LiveSide *live_open(const Live *live, const char *side, char **variables, GError **error);

/* The path of the suite's baseline, relative where it can be. The caller frees it. */
char *live_baseline_path(const Live *live);

#endif
