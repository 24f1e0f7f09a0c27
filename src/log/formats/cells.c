/* Tables whose header names each column: CSV, Markdown, a spreadsheet's, or words in columns. */
#include "log/formats/formats.h"

typedef struct {
    Draft *draft;
    Layout *layout;
    const char *line;
    char **at; /* one for each column, or fewer */
    int count;
    const char *extra; /* a name whose column has no title */
} Cells;

static const char *cell(const Cells *cells, int position) {
    return position && position <= cells->count ? cells->at[position - 1] : "";
}

static bool is_figure(const char *word) {
    word += *word && strchr("+-~.", *word);
    return g_ascii_isdigit(*word);
}

static bool is_time(const char *text) {
    return !row_set_figure(&(Row){0}, text, (Unit){0}, false);
}

/* Gaps part the cells, but a figure keeps its unit and spread. `tight` lets one blank do. */
static char **split_aligned(const char *line, bool tight, bool one_name) {
    g_auto(Words) words = {0};
    words_split(&words, line);
    GPtrArray *cells = g_ptr_array_new();
    for (int first = 0, i = 1, depth = 0; i <= words.count; i++) {
        const char *word = words.at[i], *previous = words.at[i - 1];
        for (const char *at = previous; *at; at++)
            depth += (strchr("([", *at) != NULL) - (strchr(")]", *at) != NULL);
        bool tied = depth > 0 || g_str_has_prefix(word, "±") || g_str_has_suffix(previous, "±") ||
                    word_in(word, " +- +/- ") || word_in(previous, " +- +/- ") ||
                    (first == 0 && one_name && !is_figure(word) && !is_figure(words.at[0]) &&
                     !word_in(word, " - failed n/a "));
        bool apart =
            words_spaced(&words, i) || (is_figure(word) && (tight || is_figure(words.at[first])));
        if (i == words.count || (apart && !tied)) {
            g_ptr_array_add(cells, words_text(&words, first, i));
            first = i;
        }
    }
    g_ptr_array_add(cells, NULL);
    return (char **)g_ptr_array_free(cells, FALSE);
}

/* Whether these cells can be matched with the header's columns. */
static bool fit(Cells *cells, char **split, bool aligned) {
    const Layout *layout = cells->layout;
    int count = (int)g_strv_length(split), needed = 0, names = 0;
    for (int i = 0; i < layout->count; i++) {
        ColumnKind kind = layout->columns[i].kind;
        names += kind <= COLUMN_NAME;
        needed = kind <= COLUMN_NAME || kind == COLUMN_TIME || kind == COLUMN_UNIT ? i + 1 : needed;
    }
    bool extra = !names && (count > layout->count || (aligned && count > 1 && !is_figure(*split)));
    cells->extra = extra ? *split++ : NULL;
    count -= extra;
    cells->at = split;
    cells->count = count;
    for (int i = layout->count; i < count; i++)
        if (aligned ? is_time(split[i]) : *split[i] != '\0')
            return false;
    /* Spreadsheets drop empty cells at the end, but a cell that ends the line early may be cut. */
    return count >= layout->count ||
           (aligned ? count >= needed && names <= 1 && layout->paired : count > needed);
}

/* Sets the name. Cells that may be measurements go in the package, which parts equal names. */
static void read_name(const Cells *cells, Row *row) {
    static GRegex *measured, *remark, *environment;
    Draft *draft = cells->draft;
    Layout *layout = cells->layout;
    g_autoptr(GString) name = g_string_new(cells->extra);
    bool leading = layout->delimiter == '|';
    for (int i = 0; i < MIN(cells->count, layout->count); i++) {
        Column *column = &layout->columns[i];
        /* People leave a row's first cells empty where they repeat those above. */
        leading &=
            column->kind <= COLUMN_NAME && (!*cells->at[i] || (i == 0 && role_of_word(*cells->at)));
        const char *text = leading && !*cells->at[i] ? column->above ?: "" : cells->at[i];
        bool chosen =
            column->kind == COLUMN_MEMORY || column->kind == COLUMN_RUNS ||
            (column->kind == COLUMN_CALLS && layout->paired) ||
            (column->kind == COLUMN_ASIDE && column->clock == CLOCK_CPU && g_ascii_isalpha(*text));
        if (!*text || (column->kind > COLUMN_NAME && !chosen))
            continue;
        column->above = draft_intern(draft, text);
        bool plain = !*column->title || word_in(column->title, " inputs input size shape ") ||
                     (!name->len && !is_figure(text) && !layout->position[COLUMN_NAME]);
        if (i + 1 == layout->position[COLUMN_NAME])
            g_string_prepend(g_string_prepend(name, name->len ? " " : ""), text);
        else if (chosen ||
                 pattern_matches(&measured,
                                 "^[-+]?[\\d,]+(\\.\\d+ ?(%|x|×)|[\\d.]* "
                                 "?(\\W{0,2}[nmu]?|\\w+/)s)( |$)|^[-+][\\d.]+ ?%|^Job-[A-Z]{6}$",
                                 text, NULL))
            row->package = draft_join(draft, row->package, text);
        else
            g_string_append_printf(name, "%s%s%s%s", name->len ? " " : "",
                                   plain ? "" : column->title, plain ? "" : "=", text);
    }
    g_autoptr(GMatchInfo) match = NULL;
    if (pattern_matches(&environment, "^\\(.+?\\)(?=  )", name->str, &match)) {
        g_autofree char *text = g_match_info_fetch(match, 0);
        layout->environment = draft_intern(draft, text);
        g_string_erase(name, 0, (gssize)(strlen(text) + strspn(name->str + strlen(text), " ")));
    }
    if (layout->environment)
        g_string_prepend(g_string_prepend(name, " "), layout->environment);
    /* nanobench wraps an unstable row's name in advice. */
    g_autofree char *bare = pattern_replace(
        &remark, "^(:wavy_dash: )?`(?![^`]*` (?!\\(Unstable))|` \\(Unstable with .*", name->str,
        "");
    row->name = draft_intern(draft, *bare ? bare : "time");
}

/* The first column of this kind and side from `position` on, or else the table's first. */
static const char *companion(const Cells *cells, int position, ColumnKind kind) {
    const Layout *layout = cells->layout;
    for (int i = 0; i < layout->count; i++) {
        int index = (i + (kind == COLUMN_SPREAD ? position : 0)) % layout->count;
        if (layout->columns[index].kind == kind &&
            (kind == COLUMN_RUNS || layout->times == 1 + layout->paired) &&
            layout->columns[index].role == layout->columns[position - 1].role)
            return cell(cells, index + 1);
    }
    return "";
}

/* As in "Times in us", "Unit: ms" or "Zen 3 (GFLOPS)". */
static Unit caption_unit(const char *caption) {
    static GRegex *form;
    g_autoptr(GMatchInfo) match = NULL;
    Unit unit = {0};
    pattern_matches(&form, "(?i)(?:\\bunits?: |\\bin | \\()(?<unit>[^\\s(]{0,12}s)\\b", caption,
                    &match);
    for (; unit.ns == 0 && g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *text = pattern_group(match, "unit");
        unit = unit_named(text);
    }
    return unit;
}

/* The unit of rows that have none: above the names, as pytest-benchmark puts it; or the user's; or
 * the caption's. */
static Unit shared_unit(const Cells *cells) {
    const Column *corner = cells->layout->columns;
    Unit unit = corner->kind == COLUMN_NAME && corner->unit.ns > 0
                    ? corner->unit
                    : unit_named(cells->draft->reader->hints->unit ?: "");
    return unit.ns == 0 && cells->layout->paired ? caption_unit(cells->draft->section ?: "") : unit;
}

/* Returns why the time cannot be read, or NULL. */
static const char *read_time(const Cells *cells, int position, Row *row) {
    Layout *layout = cells->layout;
    const Column *column = &layout->columns[position - 1];
    const int *at = layout->position;
    const char *text = cell(cells, position), *message = cell(cells, at[COLUMN_MESSAGE]);
    bool failed = word_in(cell(cells, at[COLUMN_ERROR]), " true 1 yes ") || strstr(text, "ERROR");
    if (failed || (*message && !*text) || (*text && !text[strspn(text, "-")])) {
        row->outcome = failed ? OUTCOME_FAILED : OUTCOME_SKIPPED;
        row->message = *message ? message : failed ? "an error occurred" : "the log gives no time";
        return NULL;
    }
    Unit unit = at[COLUMN_UNIT] ? unit_named(cell(cells, at[COLUMN_UNIT])) : column->unit;
    if (at[COLUMN_UNIT] && unit.ns == 0)
        return "its unit is neither a time nor a rate";
    Unit named = unit_of_name(row->name);
    bool denied = !at[COLUMN_UNIT] && unit.ns > 0 && named.ns > 0 && named.rate != unit.rate;
    layout->named_units |= named.ns > 0 && strpbrk(row->name, "([");
    if (unit.ns == 0) {
        unit = named.ns > 0 ? named : shared_unit(cells);
        denied = named.ns == 0 && (name_denies(row->name, unit) ||
                                   (layout->named_units && layout->columns[0].unit.ns == 0));
    }
    bool sheet = layout->delimiter == ';', comma = sheet || cells->draft->comma;
    Row alone = {0};
    if (denied && !row_set_figure(&alone, text, (Unit){0}, comma) && alone.bare)
        return "its name leaves in doubt whether it is a time, a rate or neither";
    const char *spread = companion(cells, position, COLUMN_SPREAD),
               *calls = cell(cells, at[COLUMN_CALLS]);
    row->clock = column->clock;
    const char *fault = row_set_figure(row, text, unit, comma);
    Row deviation = {0};
    if (!fault && g_str_has_suffix(spread, "%"))
        row->spread = g_ascii_strtod(spread, NULL) / 100;
    else if (!fault && !unit.rate && !row_set_figure(&deviation, spread, unit, comma) &&
             deviation.bare == row->bare)
        row->spread = (deviation.ns + deviation.resolution_ns / 2) / row->ns;
    if (row->bare && !column->timely)
        row->clock = CLOCK_UNNAMED;
    row->message = row->bare ? cells->line : row->message;
    row->mark |= sheet ? MARK_SHEET : 0;
    /* benchstat ends a row with "n=5+4". */
    const char *runs = strstr(cells->line, " n=");
    if (runs && strstr(cells->line, "(p="))
        runs = row->role == ROLE_AFTER && strchr(runs, '+') ? strchr(runs, '+') + 1 : runs + 3;
    else
        runs = companion(cells, position, COLUMN_RUNS);
    row->runs = CLAMP(g_ascii_strtoll(runs, NULL, 10), 0, G_MAXINT);
    /* Where commas are decimal, a point in a count may group thousands. */
    if (!comma || !strchr(calls, '.'))
        parse_calls(calls, &row->calls);
    for (int i = 0; i < MIN(cells->count, layout->count) && !layout->paired; i++) {
        g_autofree char *counter =
            g_strconcat(layout->columns[i].title, "=", cells->at[i], "/s", NULL);
        parse_rate(strstr(counter, "_per_second=") ? counter : cells->at[i], layout->has_cpu,
                   &row->rates);
    }
    return fault;
}

static const char *add_rows(const Cells *cells, Tier tier) {
    static GRegex *summary;
    Draft *draft = cells->draft;
    const Layout *layout = cells->layout;
    Row base = {.tier = layout->paired ? TIER_COMPARISON : tier,
                .format = layout->format,
                .table = layout->paired || !layout->repeatable ? draft->tables : 0,
                .confidence = layout->confidence};
    read_name(cells, &base);
    if (pattern_matches(&summary,
                        "_(BigO|RMS|pvalue)$|(?i)^\\W*(overall_)?geo(metric)? ?mean\\W*$|"
                        "\\balloc(ation)?[ .]rate\\b",
                        base.name, NULL))
        return NULL;
    if (layout->position[COLUMN_NAME] && !layout->position[COLUMN_PARAMETER] &&
        !*cell(cells, layout->position[COLUMN_NAME]))
        return "it has no name";
    if (!layout->paired && layout->position[COLUMN_NAME] &&
        word_in(layout->columns[layout->position[COLUMN_NAME] - 1].title, " command "))
        base.command = ++draft->commands;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (int i = 1; i <= layout->count; i++) {
        const Column *column = &layout->columns[i - 1];
        if (column->kind != COLUMN_TIME || (layout->times > 1 && !*cell(cells, i)))
            continue;
        Row row = base;
        row.role = column->role;
        row.name = draft_join(draft, base.name,
                              layout->times > 1 + layout->paired ? column->subject : NULL);
        row.statistic =
            g_str_has_suffix(base.name, "_cv") && strchr(cell(cells, i), '%') ? STATISTIC_OTHER : 0;
        const char *fault = layout->doubt ?: row.statistic ? NULL : read_time(cells, i, &row);
        const Row *first =
            rows->len && layout->times == 2 && layout->paired ? (Row *)(void *)rows->data : &row;
        if (!fault && !first->outcome && !row.outcome &&
            (first->bare != row.bare || g_strcmp0(first->measure, row.measure) != 0))
            fault = "its two figures are not of one kind";
        if (fault)
            return fault;
        row.clock = first->clock;
        g_array_append_val(rows, row);
    }
    for (guint i = 0; i < rows->len; i++)
        draft_add(draft, g_array_index(rows, Row, i));
    return rows->len ? NULL : "it has no time";
}

bool read_cells(Draft *draft, Layout *layout, const char *line, Tier tier, bool in_table) {
    char delimiter = layout->delimiter;
    if (!delimiter || (!strchr(line, delimiter) && !strchr(" \t", delimiter)))
        return false;
    if (!line[strspn(line, ",;\t ")] || !layout->times)
        return in_table && (strchr(line, '|') || strpbrk(line, "0123456789")) &&
               !g_str_has_suffix(line, ":") && !strstr(line, "ns/op");
    Cells cells = {draft, layout, line, NULL, 0, NULL};
    g_autofree char *parted = layout->arrows ? part_arrows(line) : NULL;
    g_auto(GStrv) split = delimiter == ' ' ? NULL : split_cells(parted ?: line, delimiter);
    bool fits = split && fit(&cells, split, false),
         aligned = !fits && (delimiter == ' ' || (delimiter == '\t' && layout->paired));
    bool one_name = layout->columns[layout->columns[0].kind <= COLUMN_NAME].kind == COLUMN_TIME;
    for (int tight = 0; aligned && !fits && tight <= in_table; tight++) {
        g_strfreev(split);
        fits = fit(&cells, split = split_aligned(line, tight, one_name), true);
    }
    const char *fault = fits ? add_rows(&cells, tier) : "its cells do not match the header";
    if (!fault)
        return true;
    /* Tabs also align words, sentences have commas, and a row with no figure is a title. */
    bool tabular =
        aligned
            ? in_table && layout->paired && (strstr(line, "  ") || strchr(line, '\t')) &&
                  (g_strv_length(split) > 2 || (split[0] && split[1] && is_time(split[1])))
            : fits || (delimiter != '\t' && (*line == '|' || *line == '"' || !strchr(line, ' ')));
    bool titled = *line == '|' && split && split[0] && split[1] && !*split[1] &&
                  !*split[g_strv_length(split) - 1];
    if (titled)
        draft_prose(draft, (Heading){HEADING_TITLE, ROLE_NONE}, *split);
    else if (tabular && (strpbrk(line, "0123456789") || (fits && strchr("\"|", *line))))
        reader_reject(draft->reader, line, fault);
    else
        return false;
    return true;
}
