/* Sets two loops side by side, and says what differs. It reads x86-64 and 64-bit Arm. */
#ifndef JUDGE_EXPLAIN_LOOP_CHANGES_H
#define JUDGE_EXPLAIN_LOOP_CHANGES_H

#include "judge/explain/explanation.h"

typedef struct {
    GArray *code;       /* of Instruction: all of the function */
    guint first, count; /* the loop's part of that; a count of 0 if there is no loop */
    double *ns;         /* the time at each instruction of the function */
    bool unnamed;       /* the code has no symbol */
} Loop;

/* Fills in the rows and the findings. There are findings only if both sides have a loop. */
void compare_loops(HotLoop *hot, const Loop loops[2]);

#endif
