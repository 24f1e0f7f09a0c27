/* What the commands that run code share: getting from their flags to a plan and to sides. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "cli/deliver.h"
#include "measure/measure.h"

/* Owns what its plan and its request point to. */
typedef struct {
    char *root;
    Suite *suite; /* of the first operand, if there is one */
    GPtrArray *cases;
    char **steps, **operators;
    Plan plan;
    SideRequest
        request; /* for --side and --var, with the run's device, instruction set and threads */
} Live;

/* Fills a zeroed Live's plan, and makes sure that --out can be written. */
bool live_plan(Live *live, Invocation *call, GError **error);

/* The same, and finds the project, reads any suite and takes the project's lock. With `sweeps`,
 * --threads or --isa may be a list. */
bool live_start(Live *live, Invocation *call, bool sweeps, GError **error);
void live_clear(Live *live);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Live, live_clear)

/* Opens another side than the request's. */
LiveSide *live_open(const Live *live, const char *side, char **variables, GError **error);

#endif
