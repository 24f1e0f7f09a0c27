#include "judge/sweep.h"

#include "judge/family.h"
#include "judge/warnings.h"

#include <math.h>

/* A number that is a whole part of a name: n=64, copy/4 KiB, sort[1_000], 64x32, scale=-1e-3, 0x80.
 */
#define DECIMAL "(?:" GROUPED_DIGITS "|\\d++)(?:\\.\\d++)?+(?:e[-+]?\\d++)?+"
#define NUMBER                                                                              \
    "((?:(?<=[/=:_^\\[-])|(?<=\\dx))(?:(?<==)-)?(?:0x[[:xdigit:]]++|" DECIMAL SIZE_UNIT ")" \
    "(?=$|[/_ \\]-]|x\\d))"
#define VERSION_KEYS "(?i)^(v|ver|py|python|release|.*version)$"

enum { LEAST_LINE = 3, LEAST_SIDE = 2, LONGEST_KEY = 40 };

/* A name in pieces: text at the even indices and numbers at the odd ones. */
typedef struct {
    const Result *result;
    char **pieces;
} Entry;

/* What every sweep of a comparison draws on. */
typedef struct {
    GPtrArray *sweeps;
    GHashTable *doubted; /* the names that have an implausible time */
    bool comparable;
} Search;

static void entry_free(void *entry) {
    g_strfreev(((Entry *)entry)->pieces);
    g_free(entry);
}

static void sweep_free(void *data) {
    Sweep *sweep = data;
    g_free(sweep->name);
    g_free(sweep->parameters[AXIS_X]);
    g_free(sweep->parameters[AXIS_Y]);
    g_array_unref(sweep->points);
    g_free(sweep);
}

static char **pieces_of(const GPtrArray *entries, guint index) {
    return ((const Entry *)entries->pdata[index])->pieces;
}

static guint count_values(const GPtrArray *entries, guint piece) {
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++)
        g_hash_table_add(values, pieces_of(entries, i)[piece]);
    return g_hash_table_size(values);
}

/* Whether the value of one number tells that of another. */
static bool tells(const GPtrArray *entries, guint leader, guint follower) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++) {
        char **pieces = pieces_of(entries, i);
        const char *earlier = g_hash_table_lookup(seen, pieces[leader]);
        if (earlier && !g_str_equal(earlier, pieces[follower]))
            return false;
        g_hash_table_insert(seen, pieces[leader], pieces[follower]);
    }
    return true;
}

/* Of the numbers that vary and are not loose yet, takes the one that gets largest, preferring those
 * with enough values for a line. It becomes loose, with those that move with it. 0 if there is
 * none. */
static guint take_axis(const GPtrArray *entries, bool *loose) {
    guint count = g_strv_length(pieces_of(entries, 0)), axis = 0, most_values = 0;
    double largest = 0;
    for (guint piece = 1; piece < count; piece += 2) {
        guint values = MIN(count_values(entries, piece), LEAST_LINE);
        double reach = 0;
        for (guint i = 0; i < entries->len; i++)
            reach = fmax(reach, size_of(pieces_of(entries, i)[piece]));
        if (loose[piece] || values < MAX(most_values, LEAST_SIDE) ||
            (values == most_values && reach <= largest))
            continue;
        axis = piece;
        most_values = values;
        largest = reach;
    }
    for (guint piece = 1; axis && piece < count; piece += 2)
        loose[piece] |= count_values(entries, piece) > 1 && tells(entries, axis, piece);
    return axis;
}

/* Of GPtrArray of Entry: those whose names agree in all but the loose numbers, or, given NULL, in
 * all but their numbers. */
static GPtrArray *group(const GPtrArray *entries, const bool *loose) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < entries->len; i++) {
        char **pieces = pieces_of(entries, i);
        g_autoptr(GString) key = g_string_new(NULL);
        for (guint piece = 0; pieces[piece]; piece++) {
            const char *text = piece % 2 && (!loose || loose[piece]) ? "" : pieces[piece];
            g_string_append_printf(key, "%zu:%s", strlen(text), text);
        }
        GPtrArray *members = g_hash_table_lookup(by_key, key->str);
        if (!members) {
            members = g_ptr_array_new();
            g_ptr_array_add(groups, members);
            g_hash_table_insert(by_key, g_strdup(key->str), members);
        }
        g_ptr_array_add(members, entries->pdata[i]);
    }
    return groups;
}

/* The word that a text such as "/rows=" ends with, or NULL. */
static char *key_in(const char *text) {
    size_t end = strlen(text);
    if (!end || !strchr("=:", text[--end]))
        return NULL;
    size_t start = end;
    while (start && !strchr("/=:, ([<", text[start - 1]))
        start--;
    return start < end && end - start <= LONGEST_KEY ? g_strndup(text + start, end - start) : NULL;
}

static void name_sweep(Sweep *sweep, char **pieces, const bool *loose, const guint axes[2]) {
    static const char *const letters[] = {"N", "M"};
    const char *marks[2] = {"*", "*"};
    for (Axis axis = 0; axis < 2 && axes[axis]; axis++) {
        char *key = key_in(pieces[axes[axis] - 1]);
        if (!key || (axis && g_str_equal(key, sweep->parameters[AXIS_X]))) {
            marks[axis] = letters[axis];
            g_clear_pointer(&key, g_free);
        }
        sweep->parameters[axis] = key ?: g_strdup(marks[axis]);
    }
    GString *name = g_string_new(NULL);
    for (guint piece = 0; pieces[piece]; piece++)
        g_string_append(name, !loose[piece]      ? pieces[piece]
                              : piece == axes[0] ? marks[0]
                              : piece == axes[1] ? marks[1]
                                                 : "*");
    sweep->name = g_string_free(name, FALSE);
}

static SweepPoint point_of(const Sweep *sweep, const Entry *entry, const guint axes[2]) {
    const Result *result = entry->result;
    SweepPoint point = {.result = result, .bytes = NAN};
    for (Axis axis = 0; axis < 2 && axes[axis]; axis++) {
        const char *text = entry->pieces[axes[axis]];
        point.at[axis] = size_of(text);
        if (g_strlcpy(point.label[axis], text, sizeof *point.label) >= sizeof *point.label)
            g_snprintf(point.label[axis], sizeof *point.label, "%.16g", point.at[axis]);
        if ((g_str_has_suffix(text, "B") && !strchr(text, 'x')) ||
            g_str_equal(sweep->parameters[axis], "bytes"))
            point.bytes = point.at[axis];
    }
    point.at[AXIS_PRODUCT] = point.at[AXIS_X] * point.at[AXIS_Y];
    g_snprintf(point.label[AXIS_PRODUCT], sizeof *point.label, "%.15g", point.at[AXIS_PRODUCT]);
    const Benchmark *benchmark = result->after.benchmark ?: result->before.benchmark;
    point.bytes = benchmark->bytes > 0 ? benchmark->bytes : point.bytes;
    return point;
}

static int along(const void *first, const void *second, void *axis) {
    double a = ((const SweepPoint *)first)->at[*(Axis *)axis],
           b = ((const SweepPoint *)second)->at[*(Axis *)axis];
    return (a > b) - (a < b);
}

/* What follows the point of 3.10, or "" for 3. */
static const char *minor_of(const char *label) {
    const char *point = strchr(label, '.');
    return point ? point + 1 : "";
}

static double version_of(const char *label, size_t digits) {
    return floor(g_ascii_strtod(label, NULL)) +
           g_ascii_strtod(minor_of(label), NULL) / pow(10, (double)digits);
}

/* 3.10 is a version after 3.9, and a decimal before it. Its key may tell which, or a last 0 that
 * another number goes without. Places the points so; false if the order stays in doubt. */
static bool place_versions(const Sweep *sweep, Axis axis) {
    SweepPoint *first = &g_array_index(sweep->points, SweepPoint, 0),
               *end = first + sweep->points->len;
    size_t shortest = G_MAXSIZE, longest = 0, padded = 0;
    bool fractions = false;
    for (const SweepPoint *point = first; point < end; point++) {
        const char *label = point->label[axis], *minor = minor_of(label);
        size_t digits = strlen(minor);
        if (label[strspn(label, "0123456789.")])
            return true;
        shortest = digits ? MIN(shortest, digits) : shortest;
        longest = MAX(longest, digits);
        padded = g_str_has_suffix(minor, "0") ? MAX(padded, digits) : padded;
        fractions |= digits > 1 && *minor == '0';
    }
    bool versions = !fractions && padded > shortest;
    versions |=
        g_regex_match_simple(VERSION_KEYS, sweep->parameters[axis], G_REGEX_RAW, 0) && !fractions;
    for (SweepPoint *point = first; versions && point < end; point++)
        point->at[axis] = version_of(point->label[axis], longest);
    if (versions || fractions || longest <= shortest)
        return true;
    g_array_sort_with_data(sweep->points, along, &axis);
    for (const SweepPoint *point = first + 1; point < end; point++)
        if (point->at[axis] >= 1 &&
            version_of(point[-1].label[axis], longest) > version_of(point->label[axis], longest))
            return false;
    return true;
}

static int by_place(const void *first, const void *second) {
    const double *a = ((const SweepPoint *)first)->at, *b = ((const SweepPoint *)second)->at;
    return (a[AXIS_Y] > b[AXIS_Y]) - (a[AXIS_Y] < b[AXIS_Y])
               ?: (a[AXIS_X] > b[AXIS_X]) - (a[AXIS_X] < b[AXIS_X]);
}

static int by_gravity(const Result *a, const Result *b) {
    double first = fabs(log(a->ratio)), second = fabs(log(b->ratio));
    return (int)a->verdict - (int)b->verdict ?: (first < second) - (first > second);
}

/* NULL if no case has a ratio, or the numbers are no use as places: 1K and 1024 are one. */
static Sweep *add_sweep(Search *search, const GPtrArray *entries, const bool *loose,
                        const guint axes[2]) {
    Sweep *sweep = g_new0(Sweep, 1);
    sweep->points = g_array_new(FALSE, FALSE, sizeof(SweepPoint));
    name_sweep(sweep, pieces_of(entries, 0), loose, axes);
    bool measured = false, usable = true, trusted = search->comparable;
    for (guint i = 0; i < entries->len; i++) {
        SweepPoint point = point_of(sweep, entries->pdata[i], axes);
        const Benchmark *before = point.result->before.benchmark;
        g_array_append_val(sweep->points, point);
        measured |= isfinite(log(point.result->ratio));
        usable &= isfinite(point.at[AXIS_PRODUCT]);
        trusted &= !g_hash_table_contains(search->doubted, point.result->name) &&
                   !(before && g_hash_table_contains(search->doubted, before->name));
        if (!sweep->worst || by_gravity(point.result, sweep->worst) < 0)
            sweep->worst = point.result;
    }
    for (Axis axis = 0; axis < 2 && axes[axis]; axis++)
        trusted &= place_versions(sweep, axis);
    g_array_sort(sweep->points, by_place);
    for (guint i = 1; i < entries->len; i++)
        usable &= by_place(sweep_point(sweep, i - 1), sweep_point(sweep, i)) != 0;
    if (!measured || !usable) {
        sweep_free(sweep);
        return NULL;
    }
    sweep->regular = trusted && find_pattern(sweep, &sweep->pattern);
    g_ptr_array_add(search->sweeps, sweep);
    return sweep;
}

/* Both parameters vary on their own, and at least half of their pairs are there. */
static bool is_grid(const GPtrArray *entries, const guint axes[2]) {
    guint64 across = count_values(entries, axes[0]), down = count_values(entries, axes[1]);
    return MIN(across, down) >= LEAST_SIDE && entries->len > MAX(across, down) &&
           2 * (guint64)entries->len >= across * down;
}

/* The entries' names differ only in their numbers. */
static void add_sweeps(Search *search, const GPtrArray *entries) {
    guint count = g_strv_length(pieces_of(entries, 0));
    bool *in_line = g_new0(bool, count);
    guint x = take_axis(entries, in_line);
    bool *in_grid = g_memdup2(in_line, count * sizeof(bool));
    guint axes[2] = {x, take_axis(entries, in_grid)};
    g_autoptr(GPtrArray) planes = group(entries, in_grid);
    for (guint i = 0; x && i < planes->len; i++) {
        const GPtrArray *plane = planes->pdata[i];
        const Sweep *grid =
            axes[1] && is_grid(plane, axes) ? add_sweep(search, plane, in_grid, axes) : NULL;
        g_autoptr(GPtrArray) lines = group(plane, in_line);
        for (guint k = 0; k < lines->len; k++) {
            const GPtrArray *members = lines->pdata[k];
            Sweep *line = members->len >= LEAST_LINE
                              ? add_sweep(search, members, in_line, (guint[]){x, 0})
                              : NULL;
            if (line)
                line->implied = grid && grid->regular;
        }
    }
    g_free(in_grid);
    g_free(in_line);
}

static int by_worst(const void *first, const void *second) {
    return by_gravity((*(Sweep *const *)first)->worst, (*(Sweep *const *)second)->worst);
}

GPtrArray *find_sweeps(const Comparison *comparison) {
    g_autoptr(GRegex) numbers = g_regex_new(NUMBER, G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    for (guint i = 0; i < comparison->results->len; i++) {
        const Result *result = &g_array_index(comparison->results, Result, i);
        Entry entry = {result, g_regex_split(numbers, result->name, 0)};
        g_ptr_array_add(entries, g_memdup2(&entry, sizeof entry));
    }
    g_autoptr(GHashTable) doubted = implausible_names(comparison->warnings);
    Search search = {g_ptr_array_new_with_free_func(sweep_free), doubted, comparison->comparable};
    g_autoptr(GPtrArray) shapes = group(entries, NULL);
    for (guint i = 0; i < shapes->len; i++)
        if (((GPtrArray *)shapes->pdata[i])->len >= LEAST_LINE)
            add_sweeps(&search, shapes->pdata[i]);
    g_ptr_array_sort(search.sweeps, by_worst);
    return search.sweeps;
}

/* As abba writes them, "L1 32 KiB", or as Google Benchmark does, "L1 Data 32K". */
void find_caches(const Comparison *comparison, double sizes[CACHE_LEVELS]) {
    const char *text = side_get(comparison->after, "caches");
    const char *other = side_get(comparison->before, "caches") ?: text;
    bool known = text && g_str_equal(text, other) &&
                 g_strcmp0(side_get(comparison->after, "device"), "gpu") != 0;
    for (int level = 0; level < CACHE_LEVELS; level++) {
        g_autofree char *pattern =
            g_strdup_printf("L%d (?:Data |Unified )?([1-9]\\d*) ?K", level + 1);
        g_auto(GStrv) parts = g_regex_split_simple(pattern, known ? text : "", G_REGEX_RAW, 0);
        sizes[level] = g_strv_length(parts) > 1 ? 1024 * g_ascii_strtod(parts[1], NULL) : NAN;
    }
}
