/* Tables with delimiters, whose header names each column: Google Benchmark's CSV, MXNet opperf's
 * Markdown, and either as a spreadsheet saves it. */
#include "log/formats/formats.h"

typedef struct {
    const Layout *layout;
    char **cells;
    int count;
} Cells;

static char *cell(const Cells *cells, ColumnKind kind) {
    int position = cells->layout->position[kind];
    return position && position <= cells->count ? cells->cells[position - 1] : "";
}

static bool read_cell(const Cells *cells, const char *text, Number *number) {
    const char *spread = strstr(text, "±");
    g_autofree char *value = g_strndup(text, spread ? (gsize)(spread - text) : strlen(text));
    return parse_number(g_strchomp(value), cells->layout->delimiter == ';', number);
}

static double read_rate(const Cells *cells, ColumnKind kind) {
    Number number;
    return read_cell(cells, cell(cells, kind), &number) ? number.value : 0;
}

/* Returns why the time cannot be read, or NULL. */
static const char *read_time(const Cells *cells, ColumnKind kind, Row *row) {
    const char *text = cell(cells, kind), *message = cell(cells, COLUMN_MESSAGE);
    bool failed = word_in(cell(cells, COLUMN_ERROR), " true 1 yes ") || strstr(text, "ERROR");
    if (failed || (*message && !*text) || (*text && !text[strspn(text, "-")])) {
        row->outcome = failed ? OUTCOME_FAILED : OUTCOME_SKIPPED;
        row->message = *message ? message : failed ? "an error occurred" : "the log gives no time";
        return NULL;
    }
    Number number;
    if (!read_cell(cells, text, &number))
        return "its time is not a number";
    const Layout *layout = cells->layout;
    double unit = layout->position[COLUMN_UNIT] ? time_unit_ns(cell(cells, COLUMN_UNIT))
                                                : layout->unit_ns[kind];
    if (unit == 0 && number.unit_ns == 0)
        return "its unit of time is missing or unknown";
    row_set_time(row, &number, unit);
    /* Where commas are decimal, a point in a count may group thousands. */
    const char *calls = cell(cells, COLUMN_CALLS);
    if (layout->delimiter != ';' || !strchr(calls, '.'))
        parse_calls(calls, &row->calls);
    row->rates.bytes = read_rate(cells, COLUMN_BYTES);
    row->rates.items = read_rate(cells, COLUMN_ITEMS);
    for (int i = 0; i < cells->count && layout->delimiter == '|' && kind == COLUMN_TIME; i++)
        parse_rate(cells->cells[i], layout->position[COLUMN_CPU] > 0, &row->rates);
    return NULL;
}

static const char *add_rows(Draft *draft, const Cells *cells, Tier tier) {
    const char *inputs = cell(cells, COLUMN_INPUTS);
    g_autofree char *name = g_strconcat(cell(cells, COLUMN_NAME), *inputs ? " " : "", inputs, NULL);
    Row row = {.name = name, .tier = tier};
    if (g_str_has_suffix(name, "_BigO") || g_str_has_suffix(name, "_RMS"))
        return NULL;
    if (!*cell(cells, COLUMN_NAME))
        return "it has no name";
    if (cells->layout->position[COLUMN_BEFORE]) {
        Row before = {.name = name, .tier = TIER_COMPARISON, .role = ROLE_BEFORE};
        row = (Row){.name = name, .tier = TIER_COMPARISON, .role = ROLE_AFTER};
        const char *fault = read_time(cells, COLUMN_BEFORE, &before);
        if (fault || (fault = read_time(cells, COLUMN_AFTER, &row)))
            return fault;
        draft_add(draft, before);
    } else if (g_str_has_suffix(name, "_cv") && strchr(cell(cells, COLUMN_TIME), '%')) {
        row.statistic = STATISTIC_OTHER;
    } else {
        const char *fault = read_time(cells, COLUMN_TIME, &row);
        if (fault)
            return fault;
    }
    draft_add(draft, row);
    return NULL;
}

bool read_cells(Draft *draft, const Layout *layout, const char *line, Tier tier) {
    if (!layout->delimiter || !strchr(line, layout->delimiter))
        return false;
    g_auto(GStrv) split = split_cells(line, layout->delimiter);
    Cells cells = {layout, split, (int)g_strv_length(split)};
    int filled = cells.count;
    while (filled > 0 && !*split[filled - 1])
        filled--;
    if (filled == 0)
        return true;
    const int *at = layout->position;
    int needed = MAX(MAX(at[COLUMN_NAME], at[COLUMN_TIME]), MAX(at[COLUMN_UNIT], at[COLUMN_AFTER]));
    /* Spreadsheets drop empty cells at the end, but a cell that ends the line early may be cut. */
    bool fits = filled <= layout->count && (cells.count >= layout->count || cells.count > needed);
    /* Tabs also align columns of words, and sentences have commas. */
    if (!fits && (layout->delimiter == '\t' || (*line != '|' && *line != '"' && strchr(line, ' '))))
        return false;
    const char *fault = fits ? add_rows(draft, &cells, tier) : "its cells do not match the header";
    if (fault && !strpbrk(line, "0123456789") && (!fits || *line != '"'))
        return false;
    if (fault)
        reader_reject(draft->reader, line, fault);
    return true;
}
