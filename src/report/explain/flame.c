#include "report/explain/flame.h"

#include "report/explain/parts.h"
#include "report/write/escape.h"

#include <math.h>

/* In the units of the drawing, which are about pixels. */
enum { WIDTH = 1200, ROW = 20, LETTER = 7, INSET = 4 };

typedef struct {
    const CaseExplanation *item;
    const Path *paths;
    int side;
    double scale; /* units for a nanosecond */
    GString *out;
    guint rows;
} Flame;

/* A call into the runtime has its caller's colour, as it is in its caller's time. */
static const char *tone_of(const Flame *flame, const Path *path, guint depth) {
    const char *name = path->names[MIN(depth, path->own_depth - 1)];
    const GArray *functions = flame->item->functions;
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        double change = change_of(function->ns),
               greatest = fabs(change_of(g_array_index(functions, Function, 0).ns));
        if (function->name != name || !function->moved)
            continue;
        if (fabs(change) < greatest / 4)
            return change > 0 ? "slower slightly" : "faster slightly";
        return change > 0 ? "slower" : "faster";
    }
    return "steady";
}

static void draw_box(Flame *flame, const Path *path, guint depth, double x, const double ns[2]) {
    double width = ns[flame->side] * flame->scale;
    const char *name = path->names[depth];
    markup(flame->out,
           "<g class=\"%s\"><title>%s, with what it calls: %s before, %s after (%s)</title>"
           "<rect %s/>",
           tone_of(flame, path, depth), name, format_time(ns[0]).text, format_time(ns[1]).text,
           format_shift(change_of(ns)).text,
           format_text("x=%.1f y=%u width=%.1f height=%d ", x, depth * ROW, width, ROW).text);
    glong letters = (glong)(width - 2 * INSET) / LETTER;
    g_autofree char *label = letters >= 3 ? literal_clipped(name, letters) : NULL;
    if (label)
        markup(flame->out, "<text %s>%s</text>",
               format_text("x=%.1f y=%u", x + INSET, depth * ROW + ROW * 7 / 10).text, label);
    markup(flame->out, "</g>\n");
    flame->rows = MAX(flame->rows, depth + 1);
}

/* These paths share their names above `depth`. Those that also share the next are neighbours. */
static void draw_level(Flame *flame, guint first, guint end, guint depth, double x) {
    for (guint next = first; first < end; first = next) {
        const char *name = flame->paths[first].names[depth];
        double ns[2] = {0};
        for (; next < end && flame->paths[next].names[depth] == name; next++)
            for (int s = 0; s < 2; s++)
                ns[s] += flame->paths[next].ns[s];
        if (name && ns[flame->side] * flame->scale >= 1) {
            draw_box(flame, &flame->paths[first], depth, x, ns);
            draw_level(flame, first, next, depth + 1, x);
        }
        x += name ? ns[flame->side] * flame->scale : 0;
    }
}

void flame_graph(GString *out, const CaseExplanation *item) {
    markup(out, "<figure class=\"flame\">\n");
    for (int side = 0; side < 2; side++) {
        g_autoptr(GString) boxes = g_string_new(NULL);
        Flame flame = {item, (const Path *)(const void *)item->paths->data, side,
                       WIDTH / fmax(item->ns[0], item->ns[1]), .out = boxes};
        draw_level(&flame, 0, item->paths->len, 0, 0);
        const char *label = side ? "after" : "before";
        markup(out, "<small>%s: %s</small>\n<svg viewBox=\"%s\" aria-label=\"stacks %s\">\n", label,
               format_time(item->ns[side]).text,
               format_text("0 0 %d %u", WIDTH, flame.rows * ROW).text, label);
        g_string_append_printf(out, "%s</svg>\n", boxes->str);
    }
    markup(out, "<figcaption class=\"note\">Width is time a call, on one scale, and a function "
                "stands above those that it calls. Colour marks one whose own time "
                "<b class=\"slower\">rose</b> or <b class=\"faster\">fell</b>.</figcaption>\n"
                "</figure>\n");
}
