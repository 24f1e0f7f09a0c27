/* What sampling one case gave. Every text is interned. */
#ifndef JUDGE_EXPLAIN_PROFILE_H
#define JUDGE_EXPLAIN_PROFILE_H

#include "log/record.h"

/* What stands for a function's name in a file that has no symbols. It takes the file's. */
#define UNNAMED_CODE "[unnamed code in %s]"
/* What stands for the time between each thread's last sample and its end. */
#define SHORT_THREADS "[not sampled: short threads]"

/* One function that an address is in. */
typedef struct {
    const char *function;
    const char *line;      /* "file.c:12", where it is or makes its call; NULL if unknown */
    guint64 inlined_bytes; /* of this copy of its code; 0 unless it is inlined */
    bool runtime;          /* it is the language's, not the user's */
} Frame;

/* An address in a file. */
typedef struct {
    const char *object; /* what to call the file */
    const char *path;   /* where it can be read, or NULL */
    guint64 address;
    guint64 start, end; /* of the symbol; both 0 if there is none */
    bool openmp;        /* the file is OpenMP's runtime */
    bool program;       /* the file is an executable */
    GArray *frames;     /* of Frame, the innermost first; only the last is not inlined */
} Site;

typedef struct {
    guint index; /* in its profile */
    guint depth;
    const Site *sites[]; /* the innermost first */
} Stack;

typedef struct {
    const Stack *stack;
    guint side, round;
    double ns; /* CPU time a call */
} Tick;

/* Something that the machine counted. */
typedef struct {
    const char *key, *label;
    bool in_bytes;
    GArray *values[2];   /* of double, one for each round that counted */
    const char *why_not; /* it could not be counted; else NULL */
} Counter;

typedef struct {
    const char *name;
    guint rounds;
    GPtrArray *stacks; /* of Stack, each once */
    GArray *ticks;     /* of Tick */
    GArray *counters;  /* of Counter */
    bool by_printout;  /* each side's total is its printed time, which was not measured here */
    const char *fault; /* why it has no rounds, or NULL */
    bool failed;       /* that was a side's own fault */
} Profile;

typedef struct {
    guint64 address;
    guint64 target;   /* of a direct jump or call; else 0 */
    const char *text; /* with no address in it: the target of a jump is left out */
} Instruction;

/* Of Instruction: the site's function, or without a symbol what surrounds it. NULL on an error. */
typedef GArray *Disassembler(const Site *site, GError **error);

static inline const Frame *site_frame(const Site *site, guint index) {
    return &g_array_index(site->frames, Frame, index);
}

/* That of its symbol. */
static inline const Frame *site_function(const Site *site) {
    return site_frame(site, site->frames->len - 1);
}

#endif
