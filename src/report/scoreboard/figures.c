/* The scoreboard's two figures: the speed-ups, and the roofline. */
#include "report/scoreboard/scoreboard.h"
#include "report/write/extremes.h"

#include <math.h>

enum { LONGEST_NAME = 56, NAME_FONT = 11 };

/* In pixels. */
enum { ROW = 17, TOP = 100, BOTTOM = 64, EDGE = 22, LEAST_NAMES = 220, BARS = 440, COLUMNS = 240 };
enum { ROOFLINE_WIDTH = 900, ROOFLINE_HEIGHT = 620 };

static void add_bar(Figure *figure, const Standing *standing, const char *name) {
    const Score *best = standing->best;
    figure_push_string(figure, "name", name);
    figure_push_number(figure, "speed_up", best ? log2(best->speed_up) : NAN);
    figure_push_number(figure, "low", best ? log2(best->low) : NAN);
    figure_push_number(figure, "high", best ? log2(best->high) : NAN);
    figure_push_string(figure, "factor", format_speed_up(best ? best->speed_up : NAN).text);
    figure_push_string(figure, "peer",
                       best                ? best->yardstick->name
                       : standing->failure ? "failed"
                                           : "none");
    figure_push_string(figure, "share", format_share(standing->ceiling).text);
}

static Weight weigh_standing(const void *item, const void *board) {
    const Standing *standing = item;
    double mean = ((const Scoreboard *)board)->geometric_mean;
    return (Weight){!standing->best && !standing->failure,
                    standing->best ? log(mean / standing->best->speed_up) : NAN};
}

Figure *peers_figure(const void *subject) {
    const Scoreboard *board = subject;
    if (!board->compared)
        return NULL;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < board->standings->len; i++)
        g_ptr_array_add(all, &g_array_index(board->standings, Standing, i));
    g_autoptr(GPtrArray) chosen =
        choose_extremes(all, figure_room(TOP + BOTTOM, ROW), weigh_standing, board);
    g_auto(ShortNames) names =
        shorten_items(chosen, offsetof(Standing, name), LONGEST_NAME, LONGEST_NAME);
    guint rows = chosen->len;
    double widest = LEAST_NAMES;
    for (guint i = 0; i < rows; i++)
        widest = fmax(widest, ceil(text_pixels(names.names->pdata[i], NAME_FONT, false)));
    int left = 2 * EDGE + (int)widest;
    Figure *figure = figure_new("peers", left + BARS + COLUMNS, TOP + (int)rows * ROW + BOTTOM);
    figure_string(figure, "heading", scoreboard_headline(board).text);
    figure_number(figure, "cases", board->standings->len);
    figure_number(figure, "losses", board->losses);
    figure_number(figure, "mean", log2(board->geometric_mean));
    figure_number(figure, "row_height", ROW);
    figure_number(figure, "plot_top", TOP);
    figure_number(figure, "plot_left", left);
    figure_number(figure, "plot_right", left + BARS);
    for (guint i = 0; i < rows; i++)
        add_bar(figure, chosen->pdata[i], names.names->pdata[i]);
    return figure;
}

/* The position of the case's operator in `operators`, from 1. A new one joins the figure's key. */
static guint series_of(Figure *figure, GPtrArray *operators, const char *name) {
    g_autofree char *op = g_strndup(name, strcspn(name, "/"));
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(operators, op, g_str_equal, &index))
        return index + 1;
    figure_push_string(figure, "operator", op);
    g_ptr_array_add(operators, g_steal_pointer(&op));
    return operators->len;
}

Figure *roofline_figure(const void *subject) {
    const Scoreboard *board = subject;
    const Roofs *roofs = &board->roofs;
    if (isnan(roofs->flops_per_second) || isnan(roofs->bytes_per_second))
        return NULL;
    Figure *figure = figure_new("roofline", ROOFLINE_WIDTH, ROOFLINE_HEIGHT);
    g_autoptr(GPtrArray) operators = g_ptr_array_new_with_free_func(g_free);
    guint shown = 0;
    for (guint i = 0; i < board->standings->len; i++) {
        const Standing *standing = &g_array_index(board->standings, Standing, i);
        if (isnan(standing->intensity))
            continue;
        double rate = standing->ours.flops_per_second / 1e9;
        FIGURE_ROW(figure, "points", series_of(figure, operators, standing->name),
                   standing->intensity, rate,
                   standing->best ? rate / standing->best->speed_up : rate);
        shown++;
    }
    figure_number(figure, "shown", shown);
    figure_number(figure, "cases", board->standings->len);
    figure_number(figure, "peak", roofs->flops_per_second / 1e9);
    figure_number(figure, "bandwidth", roofs->bytes_per_second / 1e9);
    figure_number(figure, "large_bandwidth", roofs->large_bytes_per_second / 1e9);
    return figure;
}
