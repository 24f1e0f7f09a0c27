#include "log/import/layout.h"

#include <math.h>

#define NAME_WORDS \
    " name benchmark benchmarks operator op command test case function kernel method "
#define TIME_WORDS " time times real wall mean avg average latency duration elapsed runtime "
enum { MAX_HEADER_BYTES = 1 << 14, MAX_NEIGHBOURS = 24 };

static char *take_cell(const char **line, char delimiter) {
    GString *cell = g_string_new(NULL);
    const char *at = *line + strspn(*line, " ");
    bool quoted = *at == '"' && delimiter != '|';
    for (at += quoted; *at && (quoted || *at != delimiter); at++) {
        /* Older Google Benchmark does not double the quotes inside a name. */
        char next = at[1 + (quoted && *at == '"' ? strspn(at + 1, " ") : 0)];
        if (quoted && *at == '"' && (!next || next == delimiter)) {
            quoted = false;
            continue;
        }
        at += (quoted && at[0] == '"' && at[1] == '"') ||
              (delimiter == '|' && at[0] == '\\' && at[1] && strchr("|_<>*", at[1]));
        g_string_append_c(cell, *at);
    }
    *line = at;
    return g_strstrip(g_string_free(cell, FALSE));
}

static void remove_emphasis(char *cell) {
    size_t length = strlen(cell), marks = strspn(cell, "*`");
    if (marks == 0 || 2 * marks >= length || strspn(cell + length - marks, "*`") != marks)
        return;
    memmove(cell, cell + marks, length - 2 * marks);
    cell[length - 2 * marks] = '\0';
}

char **split_cells(const char *line, char delimiter) {
    GPtrArray *cells = g_ptr_array_new();
    static GRegex *markup;
    g_autofree char *plain =
        delimiter == '|' && (strstr(line, "](http") || strstr(line, "** "))
            ? pattern_replace(
                  &markup, "(?|\\[([^][]+)\\]\\(http[^)]*\\)|(?<![^ |])\\*\\*([^*|]+)\\*\\*(?= ))",
                  line, "\\1")
            : NULL;
    line = plain ?: line;
    line += delimiter == '|' && *line == '|';
    do {
        char *cell = take_cell(&line, delimiter);
        if (delimiter == '|')
            remove_emphasis(cell);
        g_ptr_array_add(cells, cell);
    } while (*line++ && (*line || delimiter != '|'));
    g_ptr_array_add(cells, NULL);
    return (char **)g_ptr_array_free(cells, FALSE);
}

bool opens_rule(const char *text) {
    size_t length = strspn(text, "-|: \t");
    return text[length] == '\n' && memchr(text, '|', length) && memchr(text, '-', length);
}

/* The first pattern that fits a title's words gives its kind. A side's word is gone from them. */
static ColumnKind kind_of(const char *subject) {
    static struct {
        const char *pattern;
        ColumnKind kind;
        GRegex *cache;
    } kinds[] = {
#define KIND(kind_, pattern_) {.pattern = (pattern_), .kind = COLUMN_##kind_}
        KIND(CALLS, "^(iterations?|iters)$"),
        KIND(RUNS, "^(samples|rounds|runs|cnt)$"),
        KIND(UNIT, "^(time )?units?$"),
        KIND(ERROR, "^error occurred$"),
        KIND(MESSAGE, "^error message$"),
        KIND(SPREAD, "^(std ?dev|stdev|std|sd|σ|noise)( time)?$"),
        KIND(ASIDE,
             "^(run|trial|rep(etition)?|p "
             "value.*|significan\\w+|status|err|cv|user|sys(tem)?)$|^batch gpu$|"
             "\\b(backward|std|stddev|(std)?error|stderr|relative|delta|diff(erence)?|speed "
             "?up|ratiosd|"
             "improvement|change|gain|faster|slower|outliers|iqr|ci|δ|vs)\\b|^(time )?ratio\\b"),
        KIND(MEMORY, "\\b(mem|memory|rss|alloc\\w*|gen "
                     "?\\d|ipc|miss|cycles|instructions|ratio|code size)\\b|"
                     "^(ops|rank|p|label|notes?|b op|(ins|cyc|bra)( \\w+)?)$"),
#undef KIND
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (pattern_matches(&kinds[i].cache, kinds[i].pattern, subject, NULL))
            return kinds[i].kind;
    return COLUMN_PARAMETER;
}

static Column describe(Draft *draft, const char *title) {
    static GRegex *revision, *extreme;
    /* A revision and a branch, as asv adds them, say nothing of the column. */
    g_autofree char *bare = pattern_replace(
        &revision, " \\[[0-9a-f]{7,}\\].*| \\w+-\\w+-[\\w-]+$|\\\\times", title, "");
    Column column = {
        draft_intern(draft, title), .unit = unit_in(bare),
        .role = side_named(draft->reader->hints, draft->reader->hints->sides ? title : bare)};
    g_autofree char *plain = plain_words(bare), *subject = subject_of(draft->reader->hints, bare);
    if (!draft->reader->hints->sides && !column.role && has_word(plain, " ref cmp pr "))
        column.role = has_word(plain, " ref ") ? ROLE_BEFORE : ROLE_AFTER;
    /* Above a column, "branch" is likelier to say which one each row is from. */
    column.role =
        g_str_equal(plain, " branch ") && !draft->reader->hints->sides ? ROLE_NONE : column.role;
    column.subject = draft_intern(draft, subject);
    column.kind = g_str_has_suffix(title, " ×") ? COLUMN_ASIDE : kind_of(subject);
    column.timely = strcasestr(title, "time") || strcasestr(title, "latency");
    if (column.unit.rate && column.kind != COLUMN_SPREAD && column.kind != COLUMN_ASIDE)
        column.kind = COLUMN_PARAMETER;
    bool named = has_word(plain, NAME_WORDS) && !has_word(plain, " per ") && !strchr(bare, '/');
    bool edge = pattern_matches(&extreme, "^(min|max|total|best|p\\d\\d+)( time| latency)?$",
                                subject, NULL);
    column.clock = column.unit.rate || has_word(plain, " speed throughput ") ? CLOCK_RATE
                   : edge                                                    ? CLOCK_EXTREME
                   : has_word(plain, " cpu user sys ")                       ? CLOCK_CPU
                   : has_word(plain, " median ")                             ? CLOCK_MEDIAN
                   : has_word(plain, TIME_WORDS)                             ? CLOCK_WALL
                                                                             : CLOCK_UNNAMED;
    bool timed = column.clock != CLOCK_UNNAMED || column.unit.ns > 0 || column.role;
    if (column.kind == COLUMN_PARAMETER && named && (!timed || g_str_has_prefix(plain, " name ")))
        column.kind = COLUMN_NAME;
    else if (column.kind == COLUMN_PARAMETER && timed)
        column.kind = COLUMN_TIME;
    /* MXNet's tables are in milliseconds, and Google Benchmark's first CSV in nanoseconds. */
    if (column.unit.ns == 0)
        column.unit.ns = strstr(title, "avg_time") ? 1e6 : g_str_equal(title, "real_time");
    return column;
}

static void add_column(Layout *layout, Column column) {
    /* Google Benchmark's counters follow its own columns, and may have any name. */
    if (layout->position[COLUMN_MESSAGE] &&
        !word_in(column.title, " name iterations real_time cpu_time time_unit error_occurred "))
        column.kind = COLUMN_ASIDE;
    layout->has_cpu |= column.kind == COLUMN_TIME && column.clock == CLOCK_CPU;
    layout->columns[layout->count++] = column;
    if (!layout->position[column.kind])
        layout->position[column.kind] = layout->count;
}

static int count_times(const Layout *layout, Role role, const char *subject) {
    int count = 0;
    for (const Column *at = layout->columns; at < layout->columns + layout->count; at++)
        count +=
            at->kind == COLUMN_TIME && at->role == role && (!subject || at->subject == subject);
    return count;
}

/* Its figures are times, but not of a side. */
static bool is_difference(const Column *column) {
    g_autofree char *plain = plain_words(column->title);
    return has_word(plain, " saved saving savings reduction reduced increase decrease added lost "
                           "overhead regression gap ");
}

static bool could_face(const Column *column, const Column *side) {
    return column->kind == COLUMN_TIME && !column->role && !is_difference(column) &&
           (side->unit.ns == 0 || column->unit.rate == side->unit.rate);
}

/* Where one side's column is known, the other is the only one that could hold its times. */
static void find_counterpart(Reader *reader, Layout *layout, Role known) {
    Column *end = layout->columns + layout->count, *side = layout->columns;
    while (side->kind != COLUMN_TIME || side->role != known)
        side++;
    int unnamed = 0;
    for (const Column *at = layout->columns; at < end; at++)
        unnamed += could_face(at, side);
    for (Column *at = layout->columns + 1; at < end; at++) {
        bool follows = !unnamed && at->kind == COLUMN_PARAMETER && at[-1].role == known &&
                       at[-1].kind == COLUMN_TIME && at[-1].unit.ns == 0 && !is_difference(at);
        if ((!follows && (unnamed != 1 || !could_face(at, side))) ||
            (at < side && may_be_older(at->title, side->title)))
            continue;
        at->kind = COLUMN_TIME, at->role = opposite(known);
        reader_warn(reader, "sides", "'%s' is taken as the other side", at->title);
        return;
    }
}

/* Keeps the columns of the best clock, so that their order does not matter. */
static void choose_times(Draft *draft, Layout *layout) {
    Column *first = layout->columns, *end = first + layout->count;
    for (Column *at = first; at < end; at++)
        if (g_ascii_strcasecmp(at->title, "cpu") == 0 && at->clock == CLOCK_CPU &&
            !layout->position[COLUMN_CALLS])
            at->kind = COLUMN_ASIDE;
    int before = count_times(layout, ROLE_BEFORE, NULL),
        after = count_times(layout, ROLE_AFTER, NULL);
    if (before + after == 1 && draft->reader->loose && !draft->reader->hints->sides)
        find_counterpart(draft->reader, layout, before ? ROLE_BEFORE : ROLE_AFTER);
    layout->paired =
        count_times(layout, ROLE_BEFORE, NULL) && count_times(layout, ROLE_AFTER, NULL);
    /* A unit above the names is that of both sides. */
    if (layout->paired && first->kind == COLUMN_TIME && !first->role &&
        !layout->position[COLUMN_NAME])
        first->kind = COLUMN_NAME, layout->position[COLUMN_NAME] = 1;
    Clock best[] = {CLOCK_RATE, CLOCK_RATE, CLOCK_RATE};
    for (Column *at = first; at < end; at++) {
        /* In a table of one side, a side's word is that of a parameter, such as "base". */
        if (!layout->paired && at->kind == COLUMN_TIME && at->clock == CLOCK_UNNAMED &&
            !at->unit.ns)
            at->kind = COLUMN_PARAMETER;
        at->role = layout->paired ? at->role : ROLE_NONE;
        if (layout->position[COLUMN_UNIT] && !layout->paired && g_str_equal(at->subject, "score"))
            at->kind = COLUMN_TIME;
        if (at->kind == COLUMN_TIME)
            best[at->role] = MIN(best[at->role], at->clock);
    }
    g_autoptr(GString) taken = g_string_new(NULL), left = g_string_new(NULL);
    layout->position[COLUMN_TIME] = 0;
    for (Column *at = first; at < end; at++) {
        if (at->kind == COLUMN_TIME &&
            (at->clock > best[at->role] || (layout->paired && !at->role)))
            at->kind = COLUMN_ASIDE;
        GString *list = at->kind == COLUMN_TIME ? taken : left;
        if (at->kind == COLUMN_TIME || at->kind == COLUMN_ASIDE || at->kind == COLUMN_MEMORY)
            g_string_append_printf(list, "%s'%s'", list->len ? ", " : "", at->title);
        if (at->kind == COLUMN_TIME && !layout->times++)
            layout->position[COLUMN_TIME] = (int)(at - first) + 1;
    }
    for (Column *at = first; at < end; at++)
        if (at->kind == COLUMN_TIME && layout->times > 1 + layout->paired &&
            (count_times(layout, at->role, at->subject) != 1 ||
             (at->role && count_times(layout, opposite(at->role), at->subject) != 1)))
            layout->doubt = "several columns could be one side";
    g_autofree char *format =
        g_strdup_printf("a table, by %s%s%s", taken->str, left->len ? " and not " : "", left->str);
    layout->format = draft_intern(draft, format);
}

/* Rows and sentences have delimiters too, and words such as "test" and "time" between them. */
static bool could_be_title(const Draft *draft, const char *text, char delimiter) {
    static GRegex *figure, *row;
    if (draft->reader->hints->sides && side_named(draft->reader->hints, text))
        return true;
    if (pattern_matches(
            &figure, "^(?!\\d+% C\\.?I\\b)[-+]?\\d[\\d.,]*+(?:$|[ ±e%]|\\W{0,2}[nmu]?s\\b|\\w*/s)",
            text, NULL))
        return false;
    /* In "CPU(ns) Iterations", the delimiter is only aligning words. */
    return delimiter == '|' ||
           !pattern_matches(&row, "\\s\\d|\\||:$|\\) Iterations|^(?=.* ).{41}", text, NULL);
}

char *part_arrows(const char *line) {
    static GRegex *shared, *arrow;
    g_autofree char *whole = pattern_replace(
        &shared, "(\\| *[\\d.,]+)(?= *(?:→|[-=]>)[ *]*[\\d.,]+( ?[^\\s\\d|*]+))", line, "\\1\\2");
    return pattern_replace(&arrow, "→| [-=]> ", whole, "|");
}

/* The cells of a Markdown table's first row, which may say what its titles do not. */
static char **first_row(const char *below) {
    const char *row = opens_rule(below) ? strchr(below, '\n') + 1 : "";
    g_autofree char *line = g_strndup(row, strcspn(row, "\n"));
    return split_cells(g_strstrip(line), '|');
}

/* A column of cells such as "3 → 2 ms" is two. */
static bool add_arrows(Layout *layout, Column column, const char *cell) {
    g_autofree char *parted = part_arrows(cell);
    g_auto(GStrv) halves = split_cells(parted, '|');
    if (g_strv_length(halves) != 2 || layout->count + 2 > MAX_WORDS)
        return false;
    Row figure = {0};
    bool timed = column.kind <= COLUMN_TIME &&
                 !row_set_figure(&figure, halves[1], column.unit, false) && !figure.bare;
    column.kind = timed ? COLUMN_TIME : COLUMN_MEMORY;
    column.clock = figure.clock == CLOCK_RATE ? CLOCK_RATE : column.clock;
    for (column.role = ROLE_BEFORE; column.role <= ROLE_AFTER; column.role++)
        add_column(layout, column);
    return layout->arrows = true;
}

/* Where no title says "time", the units in the first row may; or that of a row which is a side. */
static void follow_units(Layout *layout, char **cells, bool across) {
    if (count_times(layout, ROLE_NONE, NULL))
        return;
    for (int i = 1; i < layout->count && cells[i - 1] && cells[i]; i++) {
        Row figure = {0};
        if (layout->columns[i].kind <= COLUMN_NAME &&
            !row_set_figure(&figure, cells[i], across ? unit_of_name(*cells) : (Unit){0}, false) &&
            !figure.bare)
            layout->columns[i].kind = COLUMN_TIME, layout->columns[i].clock = figure.clock;
    }
}

/* A speed-up that fits two columns one way round only says which is the old one; or, where their
 * titles do, that their bare figures are times and not rates. */
static void follow_speedup(Reader *reader, Layout *layout, char **cells) {
    Column *pair[2];
    Row figures[2] = {{0}};
    Number speedup = {0};
    int count = 0;
    for (int i = 0; i < layout->count && cells[i]; i++) {
        Column *column = &layout->columns[i];
        if ((g_str_equal(column->subject, "speedup") || strstr(column->title, "x-factor")) &&
            !strchr(cells[i], '%')) {
            g_autofree char *digits = g_strndup(cells[i], strspn(cells[i], "0123456789."));
            parse_number(digits, false, &speedup);
        } else if (column->kind == COLUMN_TIME) {
            if (count == 2 || row_set_figure(&figures[count], cells[i], column->unit, false))
                return;
            pair[count++] = column;
        }
    }
    if (count != 2 || pair[0]->clock != pair[1]->clock)
        return;
    double ratio = figures[0].ns / figures[1].ns, slack = speedup.step / 2 + speedup.value / 100;
    bool first = fabs(speedup.value - ratio) < slack;
    if (first == (fabs(speedup.value - 1 / ratio) < slack))
        return;
    Column *old = pair[!first], *new = pair[first];
    if (old->role == ROLE_BEFORE && new->role == ROLE_AFTER && old->clock != CLOCK_RATE) {
        old->timely = new->timely = true;
        old->clock = new->clock = CLOCK_WALL;
    } else if (!old->role && !new->role && !figures[0].bare && !figures[1].bare &&
               !reader->hints->sides) {
        old->role = ROLE_BEFORE, new->role = ROLE_AFTER;
        reader_warn(reader, "sides", "the speed-up shows '%s' to be before", old->title);
    }
}

static bool could_be_side(Draft *draft, const char *title) {
    static GRegex *statistic;
    Column column = describe(draft, title);
    return column.kind <= COLUMN_TIME && !is_difference(&column) &&
           !(g_ascii_isdigit(*title) && g_str_has_suffix(title, "s")) &&
           !pattern_matches(
               &statistic,
               "(?i)^(min|max|mean|median|avg|p\\d+|size|n|cpu time|name)\\b[^a-z]*(\\w+\\W*)?$",
               title, NULL);
}

/* Any two neighbours could be the sides, the last of them first. */
static void note_neighbours(Draft *draft, char **titles) {
    for (guint i = g_strv_length(titles); i-- > 1 && draft->neighbours->len < MAX_NEIGHBOURS;)
        if ((i > 1 || !titles[2]) && could_be_side(draft, titles[i - 1]) &&
            could_be_side(draft, titles[i])) {
            g_ptr_array_add(draft->neighbours, (void *)draft_intern(draft, titles[i - 1]));
            g_ptr_array_add(draft->neighbours, (void *)draft_intern(draft, titles[i]));
        }
}

static bool read_delimited(Draft *draft, const char *line, const char *below, char delimiter,
                           Layout *layout) {
    g_auto(GStrv) titles = split_cells(line, (char)(delimiter == ' ' ? '\t' : delimiter));
    g_auto(GStrv) cells = first_row(draft->reader->loose && delimiter == '|' ? below : "");
    /* Where the sides are rows, the titles may be sizes. */
    g_autofree char *subject = subject_of(draft->reader->hints, *cells);
    bool across = **cells && side_named(draft->reader->hints, *cells) &&
                  (!*subject || unit_of_name(*cells).rate);
    bool heads = opens_rule(below) || (*line == '|' && !strchr(draft->above_line ?: "", '|'));
    if (draft->reader->offers && heads)
        note_neighbours(draft, titles);
    for (char **title = titles; *title; title++)
        if (title - titles == MAX_WORDS || !(across || could_be_title(draft, *title, delimiter)) ||
            (delimiter != '|' && title > titles + 1 && **title && !*title[-1]))
            return false;
    if (draft->reader->offers && !heads && (!strchr(",;", delimiter) || !strchr(line, ' ')))
        note_neighbours(draft, titles);
    *layout = (Layout){.seen = true, .delimiter = delimiter};
    unsigned roles = 0;
    /* nanobench heads its names with the user's own title. */
    bool nanobench = strstr(line, " err% |") && strstr(line, " total |");
    for (char **title = titles; *title; title++) {
        Column column = describe(draft, *title);
        /* In torch.utils.benchmark's tables, every titled column holds times. */
        if (draft->above_line && g_str_has_prefix(draft->above_line, "[-") && **title)
            column.kind = COLUMN_TIME, column.clock = CLOCK_WALL;
        /* cargo-benchcmp heads the old column and the new with their files' names. */
        if (strstr(line, "diff ns/iter") && !draft->reader->hints->sides &&
            title - titles < ROLE_BOTH)
            column.role = (Role)(title - titles),
            column.kind = column.role ? COLUMN_TIME : COLUMN_NAME;
        if (nanobench && !title[1])
            column = (Column){column.title, "", .kind = COLUMN_NAME};
        if (layout->count == MAX_WORDS)
            return false;
        if (title == titles || title - titles >= g_strv_length(cells) ||
            !add_arrows(layout, column, cells[title - titles]))
            add_column(layout, column);
        roles |= column.role;
    }
    if (!roles && !layout->arrows)
        follow_units(layout, cells, across);
    if (!layout->arrows)
        follow_speedup(draft->reader, layout, cells);
    layout->repeatable = nanobench || strchr(",;\t", delimiter) || layout->position[COLUMN_CALLS];
    choose_times(draft, layout);
    /* hyperfine's CSV is in seconds, and does not say so. */
    if (layout->times && strstr(line, "user") && g_str_has_prefix(line, "command") &&
        strstr(line, "stddev"))
        for (int i = 0; i < layout->count; i++)
            layout->columns[i].unit.ns = layout->columns[i].unit.ns ?: 1e9;
    bool sentence = strchr(",;", delimiter) && strchr(line, ' ') &&
                    !layout->position[COLUMN_NAME] &&
                    !layout->columns[MAX(layout->position[COLUMN_TIME], 1) - 1].unit.ns;
    bool label = delimiter == ' ' && roles && !layout->paired && !layout->position[COLUMN_NAME];
    return (layout->count > 1 || delimiter == '|') && !sentence && !label &&
           (layout->times || roles == ROLE_BOTH);
}

/* The header of Google's harnesses and Eigen's: a time, a CPU time and iterations, or fewer. */
static bool read_harness(Draft *draft, const Words *words, Layout *layout) {
    int named = word_in(words->at[0], NAME_WORDS), index = named;
    if (!named && !strcasestr(words->line, "iter"))
        return false;
    *layout = (Layout){.seen = true};
    while (index < words->count) {
        int first = index++;
        if (g_str_equal(words->at[first], "#"))
            continue;
        while (index < words->count &&
               (strchr("([", *words->at[index]) ||
                (!words_spaced(words, index) && word_in(words->at[index], " time "))))
            index++;
        g_autofree char *title = words_text(words, first, index);
        Column column = describe(draft, title);
        if ((column.kind != COLUMN_TIME && column.kind != COLUMN_CALLS) || column.role ||
            column.clock == CLOCK_RATE || strpbrk(title, "0123456789:") ||
            (column.kind == COLUMN_TIME && layout->position[COLUMN_TIME] &&
             column.clock != CLOCK_CPU)) {
            index = first;
            break;
        }
        add_column(layout, column);
    }
    choose_times(draft, layout);
    bool whole = index == words->count, counted = layout->position[COLUMN_CALLS] > 0;
    return layout->times && (whole ? named || counted : named && counted && layout->has_cpu);
}

bool read_header(Draft *draft, const Words *words, const char *below, Layout *layout) {
    static GRegex *gap;
    if (strlen(words->line) > MAX_HEADER_BYTES)
        return false;
    Layout found;
    bool is_header = false;
    for (const char *delimiter = "|\t;,"; *delimiter && !is_header; delimiter++)
        is_header = strchr(words->line, *delimiter) &&
                    read_delimited(draft, words->line, below, *delimiter, &found);
    if (!is_header && !read_harness(draft, words, &found)) {
        /* One blank is enough where the next title can be told, as in "old ns/op new ns/op". */
        g_autofree char *tabbed =
            pattern_replace(&gap,
                            "(?i)\\s{2,}|\\t|(?<=^name|^benchmark|/op|/s|speed|allocs|bytes|s\\)) "
                            "(?=(old|new|base) |delta|improvement|speedup)",
                            words->line, "\t");
        if (!strchr(tabbed, '\t') || !read_delimited(draft, tabbed, "", ' ', &found)) {
            if (!word_in(words->at[0], NAME_WORDS) || words->count < 3 ||
                strpbrk(words->line, "0123456789") ||
                !(words_spaced(words, 1) || words_spaced(words, 2)))
                return false;
            found = (Layout){.seen = true};
        }
    }
    *layout = found;
    draft_table(draft, layout->paired);
    if (layout->count && !layout->times)
        draft_leave(draft, words->line);
    return true;
}
