#include "judge/family.h"
#include "report/overview/overview.h"
#include "report/write/extremes.h"
#include "report/write/phrases.h"

#include <math.h>

enum { LONGEST_NAME = 64, TICS_ACROSS = 6 };
enum { WIDTH = 900, COLUMN_WIDTH = 740, TOP = 76, PANEL_HEIGHT = 152, BOTTOM = 8 }; /* in pixels */

static const Member *member_at(const SizeFamily *family, guint index) {
    return &g_array_index(family->members, Member, index);
}

/* One unit serves a whole family: the one that suits its largest member. */
static double rate_in(const Summary *summary, const char *unit) {
    return g_str_equal(unit, "FLOP") ? summary->flops_per_second
           : g_str_equal(unit, "B")  ? summary->bytes_per_second
                                     : summary->items_per_second;
}

static bool is_doubted(const SizeFamily *family, const GHashTable *implausible) {
    for (guint i = 0; i < family->members->len; i++)
        if (g_hash_table_contains((GHashTable *)implausible,
                                  member_at(family, i)->summary->benchmark->name))
            return true;
    return false;
}

/* The worst family is the one whose time grows fastest with its size. */
static Weight weigh_family(const void *item, const void *implausible) {
    const SizeFamily *family = item;
    const Member *first = member_at(family, 0), *last = member_at(family, family->members->len - 1);
    double power =
        log(last->summary->median_ns / first->summary->median_ns) / log(last->size / first->size);
    return (Weight){!is_doubted(family, implausible), power - 1};
}

static void add_family(Figure *figure, const SizeFamily *family, guint number,
                       GHashTable *implausible) {
    const Member *first = member_at(family, 0), *last = member_at(family, family->members->len - 1);
    const char *unit = throughput_of(last->summary).unit;
    double span = log(last->size / first->size), last_tic = -INFINITY;
    double least_ns = INFINITY, most_ns = 0, top_rate = 0;
    for (guint i = 0; i < family->members->len; i++) {
        const Member *member = member_at(family, i);
        double at = log(member->size / first->size) / span, ns = member->summary->median_ns;
        double rate = rate_in(member->summary, unit);
        FIGURE_ROW(figure, "points", number, member->side, at, ns / 1e9, rate);
        least_ns = fmin(least_ns, ns);
        most_ns = fmax(most_ns, ns);
        top_rate = fmax(top_rate, rate);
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
    figure_push_number(figure, "implausible", is_doubted(family, implausible));
}

Figure *scaling_figure(const void *subject) {
    const Overview *overview = subject;
    g_autoptr(GPtrArray) all = find_families(overview->sides);
    if (!all->len)
        return NULL;
    g_autoptr(GHashTable) implausible = implausible_names(overview->warnings);
    guint down = figure_room(TOP + BOTTOM, PANEL_HEIGHT), across = all->len > down ? 2 : 1;
    g_autoptr(GPtrArray) families = choose_extremes(all, down * across, weigh_family, implausible);
    guint count = families->len, rows = (count + across - 1) / across;
    Figure *figure = figure_new("scaling", MAX(WIDTH, (int)across * COLUMN_WIDTH),
                                TOP + (int)rows * PANEL_HEIGHT + BOTTOM);
    figure_number(figure, "families", count);
    figure_number(figure, "all_families", all->len);
    figure_number(figure, "across", across);
    figure_number(figure, "sides", overview->sides->len);
    figure_number(figure, "top", TOP);
    figure_number(figure, "panel_height", PANEL_HEIGHT);

    g_auto(ShortNames) shown =
        shorten_items(families, offsetof(SizeFamily, name), G_MAXLONG, LONGEST_NAME);
    for (guint i = 0; i < count; i++) {
        figure_push_string(figure, "name", shown.names->pdata[i]);
        add_family(figure, families->pdata[i], i + 1, implausible);
    }
    return figure;
}
