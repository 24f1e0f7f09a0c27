/* What the commands that run code share: getting from their flags to a plan and to sides. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "cli/deliver.h"
#include "measure/measure.h"

/* Owns what its plan and its request point to. */
typedef struct {
    char *root;
    const char *name; /* of the suite; "default" for sides that list their own cases */
    Suite *suite;
    GPtrArray *cases;
    char **steps, **operators;
    Plan plan;
    SideKind kind; /* of the sides, where a command has noted it */
    SideRequest
        request; /* for --side and --var, with the run's device, instruction set and threads */
} Live;

/* Fills a zeroed Live's plan, and makes sure that --out can be written. */
bool live_plan(Live *live, Invocation *call, GError **error);

/* How a command takes its sides. */
enum {
    LIVE_SWEEPS = 1,    /* --threads or --isa may be a list */
    LIVE_OWN_CASES = 2, /* they may list their own cases; if not, they need a suite */
};

/* The same, and finds the project, reads the suite unless that is NULL, and takes the project's
 * lock. Programs that flags name need no project and take no lock, so they may call abba. */
bool live_start(Live *live, Invocation *call, const char *suite, unsigned takes, GError **error);
void live_clear(Live *live);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Live, live_clear)

/* Opens another side than the request's: a SIDE, or the command where flags name programs. */
LiveSide *live_open(const Live *live, const char *side, char **variables, GError **error);

#endif
