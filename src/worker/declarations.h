/* Finds mistakes in what a module declares. */
#ifndef WORKER_DECLARATIONS_H
#define WORKER_DECLARATIONS_H

#include "worker/protocol.h"

/* Fails the job at the first, and names its field. */
bool declarations_check(const abba_module *module);

#endif
