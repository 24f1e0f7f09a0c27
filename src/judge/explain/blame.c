#include "judge/explain/blame.h"

#include <math.h>

/* A sample lands a few instructions late, so it cannot tell less code from what surrounds it. */
enum { SLIGHT_BYTES = 48 };
/* Of a side's time: what is worth a warning. */
#define NOTABLE_SHARE 0.1

#define ALL_CODE "[all the code]"

typedef struct {
    GHashTable *weighty;    /* names that have a symbol, or an inlined copy that is not slight */
    GHashTable *objects[2]; /* the names of the files that each side ran */
    bool inlines;           /* both sides show what they inlined */
    bool lumped;            /* only one side has symbols */
} Rules;

/* The innermost that is not the runtime's, or NULL. */
static const Site *own_site(const Stack *stack) {
    for (guint i = 0; i < stack->depth; i++)
        if (!site_function(stack->sites[i])->runtime)
            return stack->sites[i];
    return NULL;
}

/* ./old and ./new are one program, but the members of a pipeline are not. */
static const char *object_of(const Rules *rules, const Site *site) {
    return !site->program || (g_hash_table_contains(rules->objects[0], site->object) &&
                              g_hash_table_contains(rules->objects[1], site->object))
               ? site->object
               : "the program";
}

static const char *name_of(const Rules *rules, const Site *site, const Frame *frame) {
    if (!rules->lumped && (site->end || !site->path || frame->inlined_bytes))
        return frame->function;
    g_autofree char *name = g_strdup_printf(UNNAMED_CODE, object_of(rules, site));
    return g_intern_string(rules->lumped ? ALL_CODE : name);
}

static void warn_once(GPtrArray *warnings, const char *kind, const double shares[2], double least,
                      const char *subject, const char *rest) {
    bool before = shares[0] > least, after = shares[1] > least;
    if ((before || after) && !warnings_have(warnings, kind))
        warnings_add(warnings, kind, NULL, "on %s, %s %s",
                     before == after ? "both sides"
                     : before        ? "the before side"
                                     : "the after side",
                     subject, rest);
}

static void survey(const GArray *blames, Rules *rules, GPtrArray *warnings) {
    enum { FILELESS, UNNAMED, LINELESS, LINED, KINDS };
    double shares[KINDS][2] = {0}, totals[2] = {0}, heaviest[KINDS] = {0};
    const Site *examples[KINDS] = {0};
    for (guint i = 0; i < blames->len; i++) {
        const Blame *blame = &g_array_index(blames, Blame, i);
        const Site *site = own_site(blame->stack);
        int kind = !site || !site->path        ? FILELESS
                   : !site->end                ? UNNAMED
                   : site_frame(site, 0)->line ? LINED
                                               : LINELESS;
        for (int s = 0; s < 2 && site; s++) {
            shares[kind][s] += blame->ns[s];
            totals[s] += blame->ns[s];
            examples[kind] = blame->ns[s] > heaviest[kind] ? site : examples[kind];
            heaviest[kind] = fmax(heaviest[kind], blame->ns[s]);
            if (blame->ns[s] > 0)
                g_hash_table_add(rules->objects[s], (void *)site->object);
        }
    }
    for (int i = 0; i < 2 * KINDS; i++)
        shares[i / 2][i % 2] /= totals[i % 2];
    rules->inlines = (shares[LINED][0] > 0) == (shares[LINED][1] > 0);
    rules->lumped = fabs(shares[UNNAMED][1] / (1 - shares[FILELESS][1]) -
                         shares[UNNAMED][0] / (1 - shares[FILELESS][0])) > 0.5;
    warn_once(warnings, "not-sampled", shares[FILELESS], 0.5, "most of the CPU time",
              "is in no function that can be seen: in a static executable (link it dynamically), "
              "in code made at run time, or in starting processes");
    if (examples[UNNAMED])
        warn_once(warnings, "no-symbols", shares[UNNAMED], NOTABLE_SHARE,
                  object_of(rules, examples[UNNAMED]),
                  "has no symbols for the code that ran, so its functions cannot be told apart; "
                  "use a build that is not stripped");
    if (examples[LINELESS])
        warn_once(warnings, "no-lines", shares[LINELESS], NOTABLE_SHARE,
                  object_of(rules, examples[LINELESS]),
                  "has no debugging information, so there are no source lines or inlined "
                  "functions; build it with -g");
}

static void find_weighty(const Profile *profile, GHashTable *weighty) {
    for (guint i = 0; i < profile->stacks->len; i++) {
        const Stack *stack = profile->stacks->pdata[i];
        for (const Site *const *site = stack->sites; site < stack->sites + stack->depth; site++)
            for (guint k = 0; k < (*site)->frames->len; k++) {
                const Frame *frame = site_frame(*site, k);
                if (!frame->inlined_bytes || frame->inlined_bytes >= SLIGHT_BYTES)
                    g_hash_table_add(weighty, (void *)frame->function);
            }
    }
}

static bool is_shown(const Rules *rules, const Frame *frame) {
    return !frame->inlined_bytes || (!frame->runtime && rules->inlines &&
                                     g_hash_table_contains(rules->weighty, frame->function));
}

/* Nobody can mend malloc, so its time is its caller's. Only the runtime's first frame is kept. */
static void lay_blame(Blame *blame, const Rules *rules) {
    const Stack *stack = blame->stack;
    bool openmp = false;
    for (guint i = 0; i < stack->depth; i++) {
        const Site *site = stack->sites[i];
        openmp |= site->openmp;
        for (guint k = 0; k < site->frames->len; k++) {
            const Frame *frame = site_frame(site, k);
            if (!is_shown(rules, frame))
                continue;
            if (frame->runtime) {
                blame->callee = blame->function ? blame->callee : frame->function;
                continue;
            }
            const char *name = name_of(rules, site, frame);
            if (!blame->function) {
                blame->function = name;
                blame->in_openmp = openmp;
                blame->line = frame->line;
                blame->inlined_in = frame->inlined_bytes ? site_function(site)->function : NULL;
                blame->site = i;
            }
            /* Recursion, and the two halves of a function with a parallel region, are one frame. */
            if (!blame->names->len || blame->names->pdata[0] != name)
                g_ptr_array_insert(blame->names, 0, (void *)name);
        }
    }
    if (!blame->function) {
        blame->callee = NULL;
        blame->function = openmp ? NULL : site_function(stack->sites[0])->function;
        g_ptr_array_add(blame->names, (void *)blame->function);
    } else if (blame->callee) {
        g_ptr_array_add(blame->names, (void *)blame->callee);
    }
}

static void blame_clear(Blame *blame) {
    g_ptr_array_unref(blame->names);
}

GArray *blame_stacks(const Profile *profile, GPtrArray *warnings) {
    GArray *blames = g_array_new(FALSE, FALSE, sizeof(Blame));
    g_array_set_clear_func(blames, (GDestroyNotify)blame_clear);
    for (guint i = 0; i < profile->stacks->len; i++) {
        Blame blame = {profile->stacks->pdata[i], .names = g_ptr_array_new()};
        g_array_append_val(blames, blame);
    }
    for (guint i = 0; i < profile->ticks->len; i++) {
        const Tick *tick = &g_array_index(profile->ticks, Tick, i);
        g_array_index(blames, Blame, tick->stack->index).ns[tick->side] +=
            tick->ns / profile->rounds;
    }
    g_autoptr(GHashTable) weighty = g_hash_table_new(NULL, NULL),
                          before = g_hash_table_new(NULL, NULL),
                          after = g_hash_table_new(NULL, NULL);
    Rules rules = {weighty, .objects = {before, after}};
    find_weighty(profile, weighty);
    survey(blames, &rules, warnings);
    for (guint i = 0; i < blames->len; i++)
        lay_blame(&g_array_index(blames, Blame, i), &rules);
    return blames;
}
