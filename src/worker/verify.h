/* Checks each side's output: poison it, make one call, and compare. */
#ifndef WORKER_VERIFY_H
#define WORKER_VERIFY_H

#include "worker/trial.h"

/* Compares with the reference, or, where the operator has none, the sides with each other. A
 * thorough check covers all that the reference can give in about a second, and looks for poison
 * in the rest; any other takes a small sample. Gives each contestant's time for the call in `ns`.
 */
bool verify(Trial *trial, bool thorough, uint64_t seed, double ns[2]);

#endif
