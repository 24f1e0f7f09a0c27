/* Modules that were built against interface 1. */
#ifndef WORKER_INTERFACE1_H
#define WORKER_INTERFACE1_H

#include <abba.h>

/* A lasting copy of the descriptor whose operators have today's layout, or NULL without memory.
 * Versions and calls need none: they have grown only at their ends. */
const abba_module *interface1_translate(const abba_module *module);

#endif
