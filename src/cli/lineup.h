/* The whole commands that `abba time` and `abba explain` take. */
#ifndef CLI_LINEUP_H
#define CLI_LINEUP_H

#include "cli/plan.h"
#include "report/hyperfine.h"

/* The flags that say how a command is run. */
#define COMMAND_FLAGS " warmup setup prepare cleanup input shell no-shell ignore-failure "

/* Owns what its timing points to. Texts are interned. */
typedef struct {
    Timing timing;
    GPtrArray *sets; /* of parameters */
    TimedCommand *commands;
    Exported *exported;
    char **shell;
} Lineup;

/* Fills a zeroed Lineup from the operands and the flags. */
bool lineup_take(Lineup *lineup, const Invocation *call, GError **error);
void lineup_clear(Lineup *lineup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lineup, lineup_clear)

/* Puts the commands in the plan, and gives the two sides that stand for them. */
void lineup_open(const Lineup *lineup, Live *live, LiveSide **before, LiveSide **after);

#endif
