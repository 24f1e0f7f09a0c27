#include "judge/family.h"
#include "report/overview/overview.h"
#include "report/write/phrases.h"

#include <math.h>

enum { MOST_FAMILIES = 48, LONGEST_NAME = 72, TICS_ACROSS = 7 };
enum { WIDTH = 900, TOP = 76, PANEL_HEIGHT = 170, BOTTOM = 8 }; /* in pixels */

static const Member *member_at(const SizeFamily *family, guint index) {
    return &g_array_index(family->members, Member, index);
}

/* One unit serves a whole family: the one that suits its largest member. */
static double rate_in(const Summary *summary, const char *unit) {
    return g_str_equal(unit, "FLOP") ? summary->flops_per_second
           : g_str_equal(unit, "B")  ? summary->bytes_per_second
                                     : summary->items_per_second;
}

static void add_family(Figure *figure, const SizeFamily *family, guint number,
                       GHashTable *implausible) {
    const Member *first = member_at(family, 0), *last = member_at(family, family->members->len - 1);
    const char *unit = throughput_of(last->summary).unit;
    double span = log(last->size / first->size), last_tic = -INFINITY;
    double least_ns = INFINITY, most_ns = 0, top_rate = 0;
    bool doubted = false;
    for (guint i = 0; i < family->members->len; i++) {
        const Member *member = member_at(family, i);
        double at = log(member->size / first->size) / span, ns = member->summary->median_ns;
        double rate = rate_in(member->summary, unit);
        FIGURE_ROW(figure, "points", number, member->side, at, ns / 1e9, rate);
        least_ns = fmin(least_ns, ns);
        most_ns = fmax(most_ns, ns);
        top_rate = fmax(top_rate, rate);
        doubted |= g_hash_table_contains(implausible, member->summary->benchmark->name);
        if (at - last_tic < 1.0 / TICS_ACROSS)
            continue;
        last_tic = at;
        figure_push_number(figure, "tic_family", number);
        figure_push_number(figure, "tic_at", at);
        figure_push_string(figure, "tic_label", member->label);
    }
    figure_push_number(figure, "least_seconds", least_ns / 1e9);
    figure_push_number(figure, "most_seconds", most_ns / 1e9);
    figure_push_number(figure, "top_rate", top_rate);
    figure_push_string(figure, "unit", unit);
    figure_push_number(figure, "implausible", doubted);
}

Figure *scaling_figure(const void *subject) {
    const Overview *overview = subject;
    g_autoptr(GPtrArray) families = find_families(overview->sides);
    guint count = MIN(families->len, MOST_FAMILIES);
    if (!count)
        return NULL;
    Figure *figure = figure_new("scaling", WIDTH, TOP + (int)count * PANEL_HEIGHT + BOTTOM);
    figure_number(figure, "families", count);
    figure_number(figure, "all_families", families->len);
    figure_number(figure, "sides", overview->sides->len);
    figure_number(figure, "top", TOP);
    figure_number(figure, "panel_height", PANEL_HEIGHT);

    g_ptr_array_set_size(families, (int)count);
    g_auto(ShortNames) shown =
        shorten_items(families, offsetof(SizeFamily, name), G_MAXLONG, LONGEST_NAME);
    g_autoptr(GHashTable) implausible = implausible_names(overview->warnings);
    for (guint i = 0; i < count; i++) {
        figure_push_string(figure, "name", shown.names->pdata[i]);
        add_family(figure, families->pdata[i], i + 1, implausible);
    }
    return figure;
}
