#include "report/write/gnuplot.h"

#include "log/record.h"
#include "report/write/escape.h"

#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const formats[] = {"svg", "png"};

typedef struct {
    GString *text;
    guint count;
} Series;

struct Figure {
    char *name;
    GString *variables;
    GHashTable *arrays, *blocks; /* of Series, by name */
};

static void series_free(void *data) {
    Series *series = data;
    g_string_free(series->text, TRUE);
    g_free(series);
}

Figure *figure_new(const char *name, int width, int height) {
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){g_strdup(name), g_string_new(NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, series_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, series_free)};
    figure_number(figure, "width", width);
    figure_number(figure, "height", height);
    return figure;
}

void figure_free(Figure *figure) {
    if (!figure)
        return;
    g_free(figure->name);
    g_string_free(figure->variables, TRUE);
    g_hash_table_unref(figure->arrays);
    g_hash_table_unref(figure->blocks);
    g_free(figure);
}

static void append_number(GString *script, double number) {
    if (isfinite(number))
        g_string_append_printf(script, "%.9g", number);
    else
        g_string_append(script, "NaN");
}

/* gnuplot runs backticks even inside quotes, and no quoting survives every name but octal. */
static void append_string(GString *script, const char *text) {
    g_autofree char *plain = literal_plain(text);
    g_string_append_c(script, '"');
    for (const char *at = plain; *at; at++)
        g_string_append_printf(script, "\\%03o", (guchar)*at);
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

void figure_push_row(Figure *figure, const char *block, const double *values, size_t count) {
    GString *rows = extend(figure->blocks, block, '\n');
    for (size_t i = 0; i < count; i++)
        append_number(g_string_append_c(rows, ' '), values[i]);
}

static char *script_of(const Figure *figure, const char *format) {
    GString *script = g_string_new("set encoding utf8\n");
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
    g_string_append_printf(script, "load 'style.gp'\nload '%s.gp'\nunset output\n", figure->name);
    return g_string_free(script, FALSE);
}

static GBytes *read_stream(int stream, GError **error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(stream, FALSE, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

/* gnuplot ends its complaint with the cause. */
static bool fail_with_last_line(int stream, GError **error) {
    g_autoptr(GBytes) bytes = read_stream(stream, NULL);
    gsize size = bytes ? g_bytes_get_size(bytes) : 0;
    g_autofree char *text = g_strndup(size ? g_bytes_get_data(bytes, NULL) : "", size);
    const char *last = strrchr(g_strstrip(text), '\n');
    g_autofree char *cause = literal_plain(last ? last + 1 : text);
    return fail(error, "gnuplot failed: %s", *cause ? g_strstrip(cause) : "it drew nothing");
}

/* The streams are files in memory: there are no pipes to drain, and no half-written figure. */
static bool run(const char *script, const char *templates, const int streams[3], GError **error) {
    size_t length = strlen(script);
    if (streams[0] < 0 || streams[1] < 0 || streams[2] < 0 ||
        pwrite(streams[0], script, length, 0) != (ssize_t)length)
        return fail(error, "cannot prepare gnuplot's input: %s", g_strerror(errno));
    g_autofree char *found = g_find_program_in_path("gnuplot");
    if (!found)
        return fail(error, "gnuplot is not installed (`make setup` installs it)");
    g_autofree char *program = g_canonicalize_filename(found, NULL);
    GPid child = 0;
    if (!g_spawn_async_with_fds(templates, (char *[]){program, "-d", NULL}, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child, streams[0],
                                streams[1], streams[2], error))
        return false;
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return (status == 0 && lseek(streams[1], 0, SEEK_END) > 0) ||
           fail_with_last_line(streams[2], error);
}

static GBytes *render(const Figure *figure, const char *format, const char *templates,
                      GError **error) {
    g_autofree char *script = script_of(figure, format);
    int streams[3];
    for (int i = 0; i < 3; i++)
        streams[i] = memfd_create("gnuplot", MFD_CLOEXEC);
    GBytes *image = run(script, templates, streams, error) ? read_stream(streams[1], error) : NULL;
    for (int i = 0; i < 3; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return image;
}

static void add_image(Bundle *bundle, const char *name, const char *format, GBytes *image) {
    g_autofree char *file = g_strconcat(name, ".", format, NULL);
    bundle_add(bundle, file, image);
}

bool figure_draw(const Figure *figure, const char *templates, Bundle *bundle, GError **error) {
    bool drawn = true;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        GBytes *image = drawn ? render(figure, formats[i], templates, error) : NULL;
        drawn = image != NULL;
        add_image(bundle, figure->name, formats[i], image);
    }
    return drawn;
}

void figure_remove(const char *name, Bundle *bundle) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        add_image(bundle, name, formats[i], NULL);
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
