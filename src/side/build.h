/* Turns source into the modules that one side loads on one device. */
#ifndef SIDE_BUILD_H
#define SIDE_BUILD_H

#include "log/record.h"

typedef struct {
    GPtrArray *modules;  /* absolute paths; the first holds the operators */
    GPtrArray *optional; /* versions that are built only when named */
    char *absent;        /* why nothing can be built for the device, or NULL */
    /* From a user's own build command; otherwise NULL, NULL and -1. */
    char *directory;  /* where it ran */
    char **libraries; /* the shared objects that it made */
    int claim;        /* while this is open, they are not cleared away */
} Build;

void build_init(Build *build);
void build_clear(Build *build);

/* Builds by the directory's own kernels/build.mk. `variables` are K=V, or NULL. */
bool build_tree(Build *build, const char *directory, const char *version, const char *device,
                char **variables, GError **error);

/* The same for an installed project, which is read-only: what `make install` built if that serves,
 * or else a build in the user's cache. */
bool build_installed(Build *build, const char *root, const char *version, const char *device,
                     char **variables, GError **error);

/* What `cc --version` prints, or NULL. The caller frees it. */
char *build_compiler(void);

/* Compiles one C or C++ file against home's abba.h, into root's scratch directory. */
bool build_file(Build *build, const char *path, const char *root, const char *home,
                char **variables, GError **error);

#endif
