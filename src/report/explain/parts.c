#include "report/explain/parts.h"

#include "report/write/escape.h"
#include "report/write/notes.h"

#include <math.h>

enum { LISTED_FUNCTIONS = 10, DETAILED_FUNCTIONS = 3, LISTED_SHARES = 3, LISTED_ROWS = 40 };
enum { LONGEST_NAME = 48, LONGEST_INSTRUCTION = 44 };

/* Of the whole, or of a function: less is not worth a row or a mention. */
#define SLIGHT_SHARE 0.02

const char explanation_method[] =
    "Functions' times are CPU time a call over all threads, sampled in rounds that follow the "
    "verdict's. Each includes what it calls in the C, C++ and OpenMP runtimes. A function moved if "
    "its interval, corrected for their number, lies beyond half the margin of the whole time; "
    "where the verdict agrees, the first needs only to exclude zero.";

Text format_shift(double ns) {
    return format_text("%s%s", ns < 0 ? "-" : "+", format_time(fabs(ns)).text);
}

static Text format_cell(double ns) {
    return ns > 0 ? format_time(ns) : (Text){"0"};
}

static const Function *function_at(const CaseExplanation *item, guint index) {
    return &g_array_index(item->functions, Function, index);
}

static void append_finding(GString *text, const CaseExplanation *item) {
    const Function *culprit = item->culprit;
    int direction = culprit ? (culprit->net_ns > 0 ? 1 : -1) : direction_of(item->result);
    bool plain = !direction || (culprit ? culprit == function_at(item, 0) : !item->moved);
    const char *verb = plain ? "moved" : direction > 0 ? "rose" : "fell";
    g_autofree char *name = literal_clipped(culprit ? culprit->name : "", 2 * (glong)LONGEST_NAME);
    if (culprit)
        g_string_append_printf(text, "The time %s most in %s: %s a call.", verb, name,
                               format_shift(culprit->net_ns).text);
    else if (item->unaccounted)
        g_string_append(text,
                        "No function's CPU time accounts for the change, which may be in waiting.");
    else if (item->result && item->result->verdict == VERDICT_SAME)
        g_string_append(text, "No function's time moved.");
    else
        g_string_append_printf(text,
                               "No function's time %s beyond its uncertainty. A longer --budget "
                               "narrows that, but shows no waiting, which takes no CPU time.",
                               verb);
}

char *phrase_culprit(const CaseExplanation *item) {
    if (item->reason)
        return g_strconcat("Not explained: ", item->reason, NULL);
    GString *text = g_string_new(NULL);
    append_finding(text, item);
    for (guint i = 0, told = 0; i < item->functions->len && told < DETAILED_FUNCTIONS; i++) {
        const Function *function = function_at(item, i);
        if (!function->alias || function->ns[0] > 0)
            continue;
        g_autofree char *name = literal_clipped(function->name, LONGEST_NAME),
                        *alias = literal_clipped(function->alias, LONGEST_NAME);
        g_string_append_printf(text, " This takes %s to replace %s.", name, alias);
        told++;
    }
    return g_string_free(text, FALSE);
}

static void add_heading(const Canvas *canvas, const CaseExplanation *item) {
    const Result *result = item->result;
    g_autoptr(GString) text = g_string_new(item->name);
    if (result)
        g_string_append_printf(text, ": %s", verdict_name(result->verdict));
    if (result && isfinite(result->ratio))
        g_string_append_printf(text, ", %s %s", format_change(result->ratio).text,
                               format_interval(result->low, result->high).text);
    Text note = result ? note_interval(result) : (Text){""};
    if (*note.text)
        g_string_append_printf(text, " (%s)", note.text);
    canvas->heading(canvas->out, g_strchomp(text->str));
}

static void add_sum(Table *table, const char *name, const double ns[2]) {
    TABLE_ADD(table, name, format_cell(ns[0]).text, format_cell(ns[1]).text,
              format_shift(change_of(ns)).text, NULL, NULL);
}

static void add_functions(const Canvas *canvas, const CaseExplanation *item) {
    static const Column columns[] = {{"function", COLUMN_NAME},       {"before", COLUMN_NUMBER},
                                     {"after", COLUMN_NUMBER},        {"change", COLUMN_NUMBER},
                                     {"95% interval", COLUMN_NUMBER}, {"", COLUMN_WORDS}};
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    double rest[2] = {0};
    guint others = 0;
    for (guint i = 0; i < item->functions->len; i++) {
        const Function *function = function_at(item, i);
        const double *ns = function->ns;
        if (table_rows(table) == LISTED_FUNCTIONS ||
            !(function->moved || ns[0] + ns[1] > SLIGHT_SHARE * (item->ns[0] + item->ns[1]))) {
            rest[0] += ns[0], rest[1] += ns[1], others++;
            continue;
        }
        g_autofree char *name = literal_clipped(function->name, LONGEST_NAME);
        TABLE_ADD(table, name, format_cell(ns[0]).text, format_cell(ns[1]).text,
                  format_shift(change_of(ns)).text,
                  format_text("[%s, %s]", format_shift(function->low).text,
                              format_shift(function->high).text)
                      .text,
                  function->moved ? "moved" : NULL);
    }
    if (others)
        add_sum(table, format_text("(%s)", format_count(others, "other").text).text, rest);
    add_sum(table, "(all)", item->ns);
    if (item->idle_ns[0] + item->idle_ns[1] > SLIGHT_SHARE * (item->ns[0] + item->ns[1]))
        add_sum(table, "(besides: idle in OpenMP)", item->idle_ns);
    canvas->table(canvas->out, table);
}

static void append_clause(GString *text, const char *clause) {
    g_string_append_printf(text, "%s%s", text->len ? "; " : "", clause);
}

/* An edit renumbers the lines, so each side's are given by themselves. */
static void append_lines(GString *text, const Function *function, int side) {
    double below = INFINITY;
    for (guint listed = 0; listed < LISTED_SHARES; listed++) {
        const Share *best = &(Share){0};
        for (guint i = 0; i < function->lines->len; i++) {
            const Share *line = &g_array_index(function->lines, Share, i);
            best = line->ns[side] < below && line->ns[side] > best->ns[side] ? line : best;
        }
        below = best->ns[side];
        if (below <= 5 * SLIGHT_SHARE * function->ns[side])
            return;
        if (!listed)
            append_clause(text, side ? "after, at" : "before, at");
        g_string_append_printf(text, "%s %s (%.0f%%)", listed ? "," : "", best->name,
                               100 * below / function->ns[side]);
    }
}

static void add_details(const Canvas *canvas, const Function *function) {
    g_autoptr(GString) text = g_string_new(NULL);
    const char *const *hosts = function->inlined_in;
    if (hosts[0] || hosts[1]) {
        append_clause(text, "inlined in ");
        g_string_append(text, hosts[1] ?: hosts[0]);
    }
    if (!hosts[0] != !hosts[1] && function->ns[0] > 0 && function->ns[1] > 0)
        g_string_append(text, hosts[0] ? " before, but not after" : " after, but not before");
    for (guint i = 0; i < MIN(function->callees->len, LISTED_SHARES); i++) {
        const Share *callee = &g_array_index(function->callees, Share, i);
        if (fabs(change_of(callee->ns)) < 5 * SLIGHT_SHARE * fabs(change_of(function->ns)))
            break;
        append_clause(text, format_shift(change_of(callee->ns)).text);
        g_string_append_printf(text, " in %s", callee->name);
    }
    append_lines(text, function, 0);
    append_lines(text, function, 1);
    if (text->len)
        canvas->item(canvas->out, "where", function->name, text->str);
}

static const LoopRow *row_at(const HotLoop *loop, guint index) {
    return &g_array_index(loop->rows, LoopRow, index);
}

/* The first of the stretch of rows that holds the most time. */
static guint first_listed(const HotLoop *loop) {
    guint first = 0;
    double sum = 0, most = 0;
    for (guint i = 0; i < loop->rows->len; i++) {
        sum += row_at(loop, i)->ns[0] + row_at(loop, i)->ns[1];
        if (i >= LISTED_ROWS)
            sum -= row_at(loop, i - LISTED_ROWS)->ns[0] + row_at(loop, i - LISTED_ROWS)->ns[1];
        first = sum > most && i >= LISTED_ROWS ? i + 1 - LISTED_ROWS : first;
        most = fmax(most, sum);
    }
    return first;
}

static void add_loop(const Canvas *canvas, const HotLoop *loop) {
    static const Column columns[] = {{"time", COLUMN_NUMBER},
                                     {"before", COLUMN_NAME},
                                     {"", COLUMN_WORDS},
                                     {"time", COLUMN_NUMBER},
                                     {"after", COLUMN_NAME}};
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    guint first = first_listed(loop), end = MIN(loop->rows->len, first + LISTED_ROWS);
    for (guint i = first; i < end; i++) {
        const LoopRow *row = row_at(loop, i);
        g_autofree char *before = literal_clipped(row->text[0] ?: "", LONGEST_INSTRUCTION),
                        *after = literal_clipped(row->text[1] ?: "", LONGEST_INSTRUCTION);
        TABLE_ADD(table, format_time(row->ns[0] > 0 ? row->ns[0] : NAN).text, before,
                  row->text[0] == row->text[1] || !loop->symbol[0] || !loop->symbol[1] ? ""
                  : !*before                                                           ? "+"
                  : !*after                                                            ? "-"
                                                                                       : "≠",
                  format_time(row->ns[1] > 0 ? row->ns[1] : NAN).text, after);
    }
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, "The hot loop of %s", loop->function);
    if (loop->symbol[0] == loop->symbol[1] && loop->symbol[0] != loop->function)
        g_string_append_printf(title, ", in %s", loop->symbol[0]);
    for (int s = 0; s < 2 && loop->symbol[0] != loop->symbol[1]; s++)
        if (loop->symbol[s] != loop->function)
            g_string_append_printf(title, "; %s, %s%s", s ? "after" : "before",
                                   loop->symbol[s] ? "in " : "none was found",
                                   loop->symbol[s] ?: "");
    if (end - first < loop->rows->len)
        g_string_append_printf(title, " (rows %u to %u of %u; the JSON report has all)", first + 1,
                               end, loop->rows->len);
    canvas->paragraph(canvas->out, g_string_append_c(title, ':')->str);
    canvas->table(canvas->out, table);
    for (guint i = 0; i < loop->findings->len; i++)
        canvas->item(canvas->out, "finding", NULL,
                     g_array_index(loop->findings, LoopFinding, i).message);
}

static Text format_amount(const Count *count, int side) {
    double value = count->values[side];
    if (value > 0 && count->counter->in_bytes)
        return format_bytes(value);
    return format_text(value >= 100    ? "%.0f"
                       : value >= 1e-3 ? "%.3g"
                       : value > 0     ? "<0.001"
                                       : "0",
                       value);
}

/* Neighbours that were not counted for the same reason share a line. */
static void add_counts(const Canvas *canvas, const GArray *counts) {
    static const Column columns[] = {
        {"counted, a call", COLUMN_WORDS}, {"before", COLUMN_NUMBER}, {"after", COLUMN_NUMBER}};
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    const Count *first = (const Count *)(const void *)counts->data, *end = first + counts->len;
    for (const Count *count = first; count < end; count++)
        if (!count->counter->why_not)
            TABLE_ADD(table, count->counter->label, format_amount(count, 0).text,
                      format_amount(count, 1).text);
    canvas->table(canvas->out, table);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Count *count = first; count < end; count++) {
        const char *why = count->counter->why_not;
        if (why)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", count->counter->label);
        if (!why || (count + 1 < end && count[1].counter->why_not == why))
            continue;
        g_string_append_printf(text, ": %s", why);
        canvas->item(canvas->out, "unavailable", NULL, text->str);
        g_string_truncate(text, 0);
    }
}

void compose_case(const Canvas *canvas, const CaseExplanation *item) {
    add_heading(canvas, item);
    g_autofree char *culprit = phrase_culprit(item);
    canvas->paragraph(canvas->out, culprit);
    if (item->reason)
        return;
    if (names_functions(item))
        add_functions(canvas, item);
    for (guint i = 0, detailed = 0; i < item->functions->len && detailed < DETAILED_FUNCTIONS; i++)
        if (function_at(item, i)->moved && ++detailed)
            add_details(canvas, function_at(item, i));
    if (canvas->figure)
        canvas->figure(canvas->out, item);
    for (guint i = 0; i < item->loops->len; i++)
        add_loop(canvas, &g_array_index(item->loops, HotLoop, i));
    add_counts(canvas, item->counts);
}
