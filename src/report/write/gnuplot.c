#include "report/write/gnuplot.h"

#include "report/write/escape.h"
#include "system/process.h"

#include <math.h>

static const char *const formats[] = {"svg", "png"};

typedef struct {
    GString *text;
    guint count;
} Series;

struct Figure {
    const char *template;
    int height;
    GString *variables;
    GHashTable *arrays, *blocks; /* of Series, by name */
};

static void series_free(void *data) {
    Series *series = data;
    g_string_free(series->text, TRUE);
    g_free(series);
}

Figure *figure_new(const char *template, int width, int height) {
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){template, height, g_string_new(NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, series_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, series_free)};
    figure_number(figure, "width", width);
    figure_number(figure, "height", height);
    return figure;
}

void figure_free(Figure *figure) {
    g_string_free(figure->variables, TRUE);
    g_hash_table_unref(figure->arrays);
    g_hash_table_unref(figure->blocks);
    g_free(figure);
}

int figure_height(const Figure *figure) {
    return figure->height;
}

static void append_number(GString *script, double number) {
    if (isfinite(number))
        g_string_append_printf(script, "%.9g", number);
    else
        g_string_append(script, "NaN");
}

/* What DejaVu Sans has in both weights: Latin, Greek, Cyrillic, punctuation, arrows, mathematics
 * and shapes. */
static bool has_glyph(gunichar letter) {
    static const gunichar ranges[][2] = {{0, 0x24f},       {0x384, 0x45f},   {0x1e00, 0x1ef9},
                                         {0x2010, 0x2060}, {0x2190, 0x22ff}, {0x25a0, 0x25ff}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (ranges[i][0] <= letter && letter <= ranges[i][1])
            return g_unichar_isdefined(letter);
    return false;
}

/* gnuplot runs backticks even inside quotes, and no quoting survives every name but octal. */
static void append_string(GString *script, const char *text) {
    g_autofree char *plain = literal_plain(text);
    g_string_append_c(script, '"');
    /* XML forbids "]]>" in text, and gnuplot escapes only < and &: a word joiner parts it. */
    g_autoptr(GString) parted = g_string_new(plain);
    g_string_replace(parted, "]]>", "]]\u2060>", 0);
    for (const char *at = parted->str; *at;) {
        bool rare = !has_glyph(g_utf8_get_char(at));
        g_string_append(script, rare ? "\".rare(\"" : "");
        for (const char *next = g_utf8_next_char(at); at < next; at++)
            g_string_append_printf(script, "\\%03o", (guchar)*at);
        g_string_append(script, rare ? "\").\"" : "");
    }
    g_string_append_c(script, '"');
}

void figure_number(Figure *figure, const char *variable, double number) {
    g_string_append_printf(figure->variables, "%s = ", variable);
    append_number(figure->variables, number);
    g_string_append_c(figure->variables, '\n');
}

void figure_string(Figure *figure, const char *variable, const char *text) {
    g_string_append_printf(figure->variables, "%s = ", variable);
    append_string(figure->variables, text);
    g_string_append_c(figure->variables, '\n');
}

/* Where the next element goes. */
static GString *extend(GHashTable *table, const char *name, char separator) {
    Series *series = g_hash_table_lookup(table, name);
    if (!series) {
        series = g_new0(Series, 1);
        series->text = g_string_new(NULL);
        g_hash_table_insert(table, g_strdup(name), series);
    }
    return series->count++ ? g_string_append_c(series->text, separator) : series->text;
}

void figure_push_number(Figure *figure, const char *array, double number) {
    append_number(extend(figure->arrays, array, ','), number);
}

void figure_push_string(Figure *figure, const char *array, const char *text) {
    append_string(extend(figure->arrays, array, ','), text);
}

void figure_push_figures(Figure *figure, const char *array, const char *text) {
    g_autoptr(GString) figures = g_string_new(text);
    g_string_replace(figures, "-", "−", 0);
    figure_push_string(figure, array, figures->str);
}

void figure_push_row(Figure *figure, const char *block, const double *values, size_t count) {
    GString *rows = extend(figure->blocks, block, '\n');
    for (size_t i = 0; i < count; i++)
        append_number(g_string_append_c(rows, ' '), values[i]);
}

static char *script_of(const Figure *figure, const char *format) {
    GString *script = g_string_new("set encoding utf8\n");
    /* Cairo's box for a letter that no font has comes out hundreds of times too large. */
    g_string_append(script, "rare(letter) = format eq 'png' ? '\ufffd' : letter\n");
    g_string_append_printf(script, "format = '%s'\n%s", format, figure->variables->str);
    GHashTableIter each;
    void *name = NULL, *value = NULL;
    for (g_hash_table_iter_init(&each, figure->arrays);
         g_hash_table_iter_next(&each, &name, &value);)
        g_string_append_printf(script, "array %s[%u] = [%s]\n", (char *)name,
                               ((Series *)value)->count, ((Series *)value)->text->str);
    for (g_hash_table_iter_init(&each, figure->blocks);
         g_hash_table_iter_next(&each, &name, &value);)
        g_string_append_printf(script, "$%s << END\n%s\nEND\n", (char *)name,
                               ((Series *)value)->text->str);
    g_string_append_printf(script, "load 'style.gp'\nload '%s.gp'\nunset output\n",
                           figure->template);
    return g_string_free(script, FALSE);
}

GBytes *figure_render(const Figure *figure, const char *format, const char *templates,
                      GError **error) {
    g_autofree char *found = g_find_program_in_path("gnuplot");
    if (!found) {
        fail(error, "gnuplot is not installed (`make setup` installs it)");
        return NULL;
    }
    g_autofree char *program = g_canonicalize_filename(found, NULL);
    g_autofree char *script = script_of(figure, format);
    Launch launch = {
        .argv = (const char *[]){program, "-d", NULL}, .directory = templates, .input = script};
    g_auto(Process) gnuplot = {0};
    if (!process_run(&gnuplot, launch, INFINITY, error))
        return NULL;
    if (process_succeeded(&gnuplot) && gnuplot.output->len)
        return g_bytes_new(gnuplot.output->str, gnuplot.output->len);
    g_autofree char *cause = printed_line(gnuplot.errors, true);
    fail(error, "gnuplot failed: %s", *cause ? cause : "it drew nothing");
    return NULL;
}

bool figure_draw(const Figure *figure, const char *name, const char *templates, Bundle *bundle,
                 GError **error) {
    bool drawn = true;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *file = g_strconcat(name, ".", formats[i], NULL);
        GBytes *image =
            figure && drawn ? figure_render(figure, formats[i], templates, error) : NULL;
        drawn = image || !figure;
        bundle_add(bundle, file, image);
    }
    return drawn;
}

double text_pixels(const char *text, double font_size, bool bold) {
    double ems = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        if (strchr(" !'(),-./:;I[]\\fijlrt|", *text))
            ems += 0.36;
        else if (strchr("#%&+<=>@MW^mw~", *text) || (guchar)*text >= 0xE0)
            ems += 0.97;
        else
            ems += g_ascii_isupper(*text) ? 0.72 : 0.63;
    }
    return ems * font_size * (bold ? 1.14 : 1);
}

char *text_fitted(const char *text, double pixels, double font_size, bool bold) {
    for (glong most = (glong)(pixels / (font_size * 0.36));; most--) {
        g_autofree char *clipped = literal_clipped(text, most);
        if (text_pixels(clipped, font_size, bold) <= pixels)
            return g_steal_pointer(&clipped);
    }
}
