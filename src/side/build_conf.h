/* Builds a user's own project by its abba.conf, each side in a fresh copy in the user's cache. */
#ifndef SIDE_BUILD_CONF_H
#define SIDE_BUILD_CONF_H

#include "side/build.h"
#include "source/trees.h"

typedef struct {
    const char *root, *home; /* the project, and abba's own directory */
    const Trees *trees;
    char **variables; /* K=V for the command's environment, or NULL */
    bool separate;    /* build it anew, apart from the usual build of the same code */
    bool is_revision; /* and not the working tree */
} BuildRequest;

/* A revision is built by its own abba.conf, or by today's if it had none. A finished build is
 * reused until something that it read changes; the least recently used are removed, but never one
 * that a Build holds. */
bool build_by_conf(Build *build, const BuildRequest *request, GError **error);

#endif
