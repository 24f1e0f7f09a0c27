/* One side made ready to run: SIDE, that is [SOURCE][@VERSION], found and built. */
#ifndef SIDE_SIDE_H
#define SIDE_SIDE_H

#include "side/build.h"
#include "side/catalog.h"
#include "source/origin.h"
#include "source/store.h"

enum { MAX_DEVICES = 2 };

typedef struct {
    const char *root, *home; /* the project, and abba's own directory */
    SideKind kind;    /* if not SIDE_MODULES, `side` is a shell command, and needs nothing else */
    const char *side; /* NULL or "": the working tree's current versions */
    char **variables; /* K=V for its build, or NULL */
    char **operators; /* those that the run uses, or NULL for all */
    const char *devices; /* comma-separated; NULL: "cpu" */
    const char *isa;     /* comma-separated in a sweep; NULL: the widest here */
    int threads;
    double timeout;    /* for loading it; 0: the default */
    bool only_modules; /* any other kind of side is refused */
    bool separate;     /* build it anew, apart from the usual build of the same code */
} SideRequest;

/* A side on one device. */
typedef struct {
    char *device;
    Build build;
    Catalog *catalog;
    JobSide job_side;
    int held[SIDE_MAX_MODULES]; /* its modules, open, so that a rebuild cannot change them */
    guint held_count;
} Target;

typedef struct {
    SideKind kind;
    const char *root;
    char *source;        /* as given; empty for the working tree */
    char *version;       /* empty for the current one */
    char *variables;     /* joined with spaces */
    bool prebuilt;       /* abba was handed a module, so its flags are nobody's experiment */
    bool idle_variables; /* they changed nothing in its build */
    Trees trees;
    Origin origin;
    Record *stored; /* the log that it replays, or NULL */
    /* Of a side that lists its own cases: its shell command, or the path of its Python benchmarks;
     * where to run that, or NULL for here; and K=V for its environment, or NULL. */
    char *command;
    const char *directory;
    char **environment;
    int target_count;
    Target targets[MAX_DEVICES];
} LiveSide;

/* An unknown version, instruction set or device is an error that lists the known ones. */
LiveSide *live_side_open(const SideRequest *request, GError **error);
void live_side_free(LiveSide *live);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LiveSide, live_side_free)

/* Whether a SIDE, in this project, lists its own cases, as far as that shows without a build. */
bool side_lists_cases(const char *root, const char *side);

/* Sets the settings that say what it is and how it was built. */
void live_side_describe(const LiveSide *live, Side *side);

/* Warns where the code that it runs is not quite the code that it names. `label` may be NULL. */
void live_side_warn(const LiveSide *live, const char *label, GPtrArray *warnings);
/* The part of that which says what is not run, or not checked, on the GPU. */
void live_side_warn_of_gpu(const LiveSide *live, GPtrArray *warnings);

/* Its trees, which for the working tree are stored now. Empty for a file, or without git. */
Trees live_side_trees(const LiveSide *live);

/* Names its source by content, since `main` or the working tree may be other code on another
 * machine or an hour later. A module that abba built would not do: it holds its machine's paths.
 * The caller frees it. */
char *live_side_code(const LiveSide *live);

/* Why the target's device cannot be used here, or NULL. */
const char *target_absent(const Target *target);

#endif
