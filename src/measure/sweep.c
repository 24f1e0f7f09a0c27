#include "measure/sweep.h"

#include "system/terminal.h"

static LiveSide *open_on_rung(SideRequest request, const char *key, const char *rung,
                              GError **error) {
    if (g_str_equal(key, "isa"))
        request.isa = rung;
    else
        request.threads = (int)g_ascii_strtoll(rung, NULL, 10);
    return live_side_open(&request, error);
}

static void move_benchmarks(Side *from, Side *to, const char *suffix) {
    for (guint i = 0; i < from->benchmarks->len; i++) {
        Benchmark *old = from->benchmarks->pdata[i];
        g_autofree char *name = g_strconcat(old->name, suffix, NULL);
        Benchmark *moved = side_benchmark(to, name), blank = *moved;
        *moved = *old;
        moved->name = blank.name;
        blank.name = old->name;
        *old = blank;
        g_clear_pointer(&moved->alias, g_free);
    }
}

static void add_rung(Record *whole, Record *part, const char *key, const char *rung) {
    g_autofree char *suffix = g_strconcat("/", key, "=", rung, NULL);
    for (guint s = 0; s < 2; s++) {
        Side *from = record_side(part, s);
        if (whole->sides->len == s)
            record_add_side(whole, from->label);
        for (guint i = 0; i < from->config->len; i++) {
            const Setting *setting = from->config->pdata[i];
            side_set(record_side(whole, s), setting->key, setting->value);
        }
        move_benchmarks(from, record_side(whole, s), suffix);
    }
    for (guint i = 0; i < part->warnings->len; i++) {
        const Warning *warning = part->warnings->pdata[i];
        g_autofree char *name =
            warning->benchmark ? g_strconcat(warning->benchmark, suffix, NULL) : NULL;
        warnings_add(whole->warnings, warning->kind, name, "%s", warning->message);
    }
}

/* For every rung at once, so that a shard that is interrupted still lists the whole run. */
static void place_rungs(Record *whole, const Record *part, const char *key, char **rungs) {
    for (char **rung = rungs + 1; *rung; rung++) {
        for (guint i = 0; i < part->roster->len; i++) {
            const Placement *placement = record_placement(part, i);
            g_autofree char *name = g_strconcat(placement->name, "/", key, "=", *rung, NULL);
            record_place(whole, name, placement->shard);
        }
    }
}

static Record *climb(const Plan *plan, const GPtrArray *subjects, const char *key, char **rungs,
                     GError **error) {
    const LiveSide *before = subjects->pdata[0];
    guint steps = subjects->len - 1;
    Plan step = *plan;
    step.budget /= steps;
    step.sharing = steps * plan->cases->len * (guint)before->target_count;
    g_autoptr(Record) whole = record_new();
    whole->paired = true;
    for (guint i = 1; i <= steps && (i == 1 || !is_interrupted()); i++) {
        g_autoptr(Record) part = measure(&step, before, subjects->pdata[i], error);
        if (!part)
            return NULL;
        if (i == 1)
            place_rungs(whole, part, key, rungs);
        add_rung(whole, part, key, rungs[i]);
    }
    g_autofree char *all = g_strjoinv(",", rungs + 1);
    side_set(record_side(whole, 1), key, all);
    return g_steal_pointer(&whole);
}

Record *measure_ladder(const Plan *plan, SideRequest before, SideRequest after, const char *key,
                       char **rungs, GError **error) {
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func((GDestroyNotify)live_side_free);
    for (char **rung = rungs; *rung; rung++) {
        if (g_strv_contains((const char **)rung + 1, *rung)) {
            fail(error, "--%s lists %s twice", key, *rung);
            return NULL;
        }
        LiveSide *subject = open_on_rung(rung == rungs ? before : after, key, *rung, error);
        if (!subject)
            return NULL;
        g_ptr_array_add(subjects, subject);
    }
    catch_interrupts();
    return subjects->len == 2 ? measure(plan, subjects->pdata[0], subjects->pdata[1], error)
                              : climb(plan, subjects, key, rungs, error);
}
