/* Loads modules so that each side runs its own code.
 *
 * The system's loader gives two openings of one file the same code and data, and takes any library
 * that it has for all later ones of that name. So each module is loaded from a copy in memory, as
 * is each library that the sides have in two builds, and any that links one of those. In the copies
 * such a library's name is rewritten to that of its descriptor under /proc/self/fd. A fresh copy
 * also lands on fresh physical pages, so their luck in the caches averages out over the rounds. */
#ifndef WORKER_LOADER_H
#define WORKER_LOADER_H

#include "worker/protocol.h"

/* Gets the libraries of every side ready, before any module is opened. */
bool loader_plan(const Job *job);

/* A handle for dlsym, which stays open for good. Either function fails the job if it cannot. */
void *loader_open(int side, const char *module);

/* If a side links LLVM's runtime, makes it serve every module that is loaded afterwards. Fails the
 * job if it cannot. */
bool openmp_share(const Job *job);

/* The function that the module's own call would reach, or NULL if it links no runtime. */
void *openmp_function(void *module, const char *name);

/* The file of LLVM's runtime, if the module links it; otherwise NULL. */
const char *openmp_llvm_file(void *module);

#endif
