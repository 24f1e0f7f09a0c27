/* The project: the directory whose kernels are measured, and which holds their baselines. */
#ifndef SOURCE_PROJECT_H
#define SOURCE_PROJECT_H

#include "log/record.h"

typedef enum {
    PROJECT_CHECKOUT,  /* laid out as abba's own source is, with kernels/build.mk */
    PROJECT_INSTALLED, /* the read-only copy of that which `make install` leaves */
    PROJECT_OWN,       /* a user's, with an abba.conf */
} ProjectKind;

/* In an installed project: what `make install` built, and with which compiler. */
#define INSTALL_RECEIPT "installed"

/* The nearest at or above the current directory, or else `home`. The caller frees it. */
char *project_find(const char *home);

ProjectKind project_kind(const char *root);

/* Whether it is a checkout whose build/ can be written. */
bool project_builds_in_place(const char *root);

/* A path in the directory where abba builds: that build/, or otherwise one in the user's
 * cache. The caller frees it. */
char *project_scratch(const char *root, const char *name);

/* Waits, saying so, until no other abba on this host measures here. The lock lasts until exit. */
bool project_lock(const char *root, GError **error);

/* Waits for the lock of this name, which hosts that share the file system share too. Gives the
 * descriptor whose closing releases it, or -1. */
int project_hold(const char *root, const char *name, GError **error);

#endif
