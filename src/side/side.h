/* A subject is one side made ready to run: SIDE, that is [SOURCE][@VERSION], found and built. */
#ifndef SIDE_SIDE_H
#define SIDE_SIDE_H

#include "side/build.h"
#include "side/catalog.h"
#include "source/store.h"

enum { MAX_DEVICES = 2 };

typedef struct {
    const char *root, *home; /* the project, and abba's own directory */
    const char *side;        /* NULL or "": the working tree's current versions */
    char **variables;        /* K=V for its build, or NULL */
    const char *devices;     /* comma-separated; NULL: "cpu" */
    const char *isa;         /* NULL: the widest here */
    int threads;
    bool separate; /* build it anew, apart from the usual build of the same code */
} SideRequest;

/* A subject on one device. */
typedef struct {
    char *device;
    Build build;
    Catalog *catalog;
    JobSide job_side;
    int held[SIDE_MAX_MODULES]; /* its modules, open, so that a rebuild cannot change them */
    guint held_count;
} Target;

typedef struct {
    char *source;    /* as given; empty for the working tree */
    char *version;   /* empty for the current one */
    char *variables; /* joined with spaces */
    bool prebuilt;   /* abba was handed a module, so its flags are nobody's experiment */
    Trees trees;
    Record *stored; /* the log that it replays, or NULL */
    int target_count;
    Target targets[MAX_DEVICES];
} LiveSide;

/* An unknown version, instruction set or device is an error that lists the known ones. */
LiveSide *live_side_open(const SideRequest *request, GError **error);
void live_side_free(LiveSide *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LiveSide, live_side_free)

/* Sets the settings that say what it is and how it was built. */
void live_side_describe(const LiveSide *subject, Side *side);

/* Why the target's device cannot be used here, or NULL. */
const char *target_absent(const Target *target);

#endif
