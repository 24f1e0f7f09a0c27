/* From a draft's rows and notes to the record. */
#include "log/import/draft.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum { MAX_FORMATS = 3 };

static void keep_first_tier(Draft *draft) {
    Tier tier = TIER_COMPARISON;
    for (guint i = 0; i < draft->rows->len; i++)
        tier = MIN(tier, draft_row(draft, i)->tier);
    for (guint i = 0; draft->reader->loose && i < draft->rows->len; i++)
        tier = draft_row(draft, i)->tier == TIER_COMPARISON ? TIER_COMPARISON : tier;
    bool warned[TIER_COMPARISON + 1] = {false};
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        row->dropped = row->tier != tier;
        if (row->tier < tier)
            draft_leave(draft, "rows of one side alone");
        if (row->tier <= tier || warned[row->tier])
            continue;
        warned[row->tier] = true;
        draft->reader->line = row->line;
        reader_warn(draft->reader, "unread", "%s not used, since the log has plain rows too",
                    row->tier == TIER_COMMENTED ? "rows in comments are"
                                                : "a table that already compares the sides is");
    }
}

/* Among whole rows, one that lacks a column has two run together. Alone, it was trimmed. */
static void settle_partial_rows(Draft *draft, const Block *block) {
    bool whole = false, warned = false;
    for (guint i = block->first_row; i < block->end_row; i++)
        whole |= !draft_row(draft, i)->partial && draft_row(draft, i)->outcome == OUTCOME_TIMED;
    for (guint i = block->first_row; i < block->end_row; i++) {
        Row *row = draft_row(draft, i);
        if (!row->partial || row->dropped)
            continue;
        draft->reader->line = row->line;
        row->dropped = whole;
        if (whole)
            reader_reject(draft->reader, row->name, "a column is missing, or two ran together");
        else if (!warned)
            reader_warn(draft->reader, "columns",
                        "these rows lack a column; their first number is taken as the time");
        warned = true;
    }
}

/* Beside decimal commas, a point groups thousands and a comma does not. */
static void settle_marks(Draft *draft, const Block *block, bool comma) {
    unsigned marks = 0;
    for (guint i = block->first_row; i < block->end_row; i++)
        marks |= draft_row(draft, i)->mark;
    draft->reader->line = draft_row(draft, block->first_row)->line;
    if (marks == (MARK_SHEET | MARK_LONE_POINT))
        reader_warn(draft->reader, "comma",
                    "a point in a time is taken as decimal, not to group thousands");
    unsigned moved = marks & MARK_COMMA ? MARK_LONE_POINT | MARK_LONE_COMMA
                     : comma            ? MARK_LONE_COMMA
                                        : 0;
    for (guint i = block->first_row; i < block->end_row; i++) {
        Row *row = draft_row(draft, i);
        if (!(row->mark & moved) || (marks & MARK_POINT))
            continue;
        double factor = !(row->mark & MARK_LONE_COMMA) != (row->clock == CLOCK_RATE) ? 1e3 : 1e-3;
        row->ns *= factor;
        row->resolution_ns *= factor;
        row->mark = MARK_COMMA;
    }
}

/* A total restates the rows beside it. Alone, it is the result. */
static void drop_totals(Draft *draft) {
    static GRegex *total;
    g_autoptr(GPtrArray) totals = g_ptr_array_new();
    bool others = false;
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        if (!row->dropped && strchr("TtGgOoA", *row->name) &&
            pattern_matches(&total,
                            "^((?i:(grand )?totals?( time)?|overall)|Average|Avg)\\W*($|, )",
                            row->name, NULL))
            g_ptr_array_add(totals, row);
        else
            others |= !row->dropped;
    }
    for (guint i = 0; others && i < totals->len; i++) {
        ((Row *)totals->pdata[i])->dropped = true;
        draft_leave(draft, ((Row *)totals->pdata[i])->name);
    }
}

/* Two clocks of one run are not two runs; and a bare number could be a time or a rate. */
static void keep_best_clock(Draft *draft) {
    g_autoptr(GHashTable) best = g_hash_table_new(NULL, NULL);
    bool warned = false;
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        const Row *other = g_hash_table_lookup(best, row->name);
        draft->reader->line = row->line;
        if (row->dropped || row->outcome != OUTCOME_TIMED)
            continue;
        row->dropped = row->bare && (row->clock == CLOCK_UNNAMED ||
                                     (row->tier != TIER_COMPARISON && !row->measure));
        if (row->dropped)
            reader_reject(draft->reader, row->message,
                          "nothing gives its unit; --unit ms or --unit ops/s does");
        else if (!other || row->clock < other->clock)
            g_hash_table_insert(best, (void *)row->name, row);
        if (row->bare && !row->dropped && !warned)
            reader_warn(draft->reader, "unit",
                        "the figures have no unit, so only their ratios hold");
        warned |= row->bare && !row->dropped;
    }
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        const Row *kept = g_hash_table_lookup(best, row->name);
        if (!row->dropped && kept && !kept->measure &&
            row->clock > MAX(kept->clock, CLOCK_UNNAMED)) {
            row->dropped = true;
            draft_leave(draft, row->clock == CLOCK_RATE ? "rates of cases that have times"
                                                        : "a second clock of the same cases");
        }
    }
}

/* One name measured in two ways is two benchmarks. So it may be in two files, under a unit that
 * abba cannot take apart. */
static void part_measures(Draft *draft) {
    g_autoptr(GHashTable) first = g_hash_table_new(NULL, NULL),
                          mixed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        const Row *other = g_hash_table_lookup(first, row->name) ?: row;
        if (row->dropped || row->outcome != OUTCOME_TIMED)
            continue;
        if (g_strcmp0(row->measure, other->measure) != 0 || strchr(row->measure ?: "", '/'))
            g_hash_table_add(mixed, (void *)row->name);
        g_hash_table_insert(first, (void *)row->name, (void *)other);
    }
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        if (row->measure && g_hash_table_contains(mixed, row->name)) {
            g_autofree char *name = g_strdup_printf("%s (%s)", row->name, row->measure);
            row->name = draft_intern(draft, name);
        }
    }
}

/* A name that one side has in several packages, or under several titles, is several benchmarks,
 * on both sides. So it is in tables that stand apart, which pair by their order. */
static void qualify_names(Draft *draft, bool by_table) {
    g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL),
                          after = g_hash_table_new(NULL, NULL),
                          shared = g_hash_table_new(NULL, NULL);
    guint last[ROLE_BOTH] = {0}, count[ROLE_BOTH] = {0};
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        const Block *block = draft_block(draft, row->block);
        char table[32] = "";
        if (by_table && row->table) {
            count[row->role] += row->table != last[row->role];
            last[row->role] = row->table;
            g_snprintf(table, sizeof table, "table %u", count[row->role]);
        }
        row->package = by_table ? draft_join(draft, table, NULL)
                                : draft_join(draft, row->package, block->title);
        if (row->dropped)
            continue;
        GHashTable *rows = row->role == ROLE_AFTER ? after : before;
        const Row *other = g_hash_table_lookup(rows, row->name);
        draft->reader->line = row->line;
        if (other && other->package != row->package &&
            g_hash_table_add(shared, (void *)row->name) && g_hash_table_size(shared) == 1)
            reader_warn(draft->reader, "packages",
                        "a name that occurs in several packages or tables is several benchmarks; "
                        "what tells them apart is added in brackets");
        g_hash_table_insert(rows, (void *)row->name, row);
    }
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        if (row->package && g_hash_table_contains(shared, row->name)) {
            g_autofree char *name = g_strdup_printf("%s (%s)", row->name, row->package);
            row->name = draft_intern(draft, name);
        }
    }
}

/* A lone row's spread and count give an interval. Several rows are the runs themselves. */
static void take_spread(Benchmark *benchmark, const Row *row) {
    double runs = (double)row->runs, deviation = row->spread * row->ns;
    benchmark->aggregate = (Aggregate){0, NAN, NAN, NAN};
    if (benchmark->samples->len > 1 || runs < 2 || !(deviation > 0 && isfinite(deviation)))
        return;
    if (row->confidence > 0)
        deviation *=
            sqrt(runs) / gsl_cdf_tdist_Pinv((1 + row->confidence) / 2, fmin(runs - 1, 1e4));
    benchmark->aggregate = (Aggregate){row->runs, row->ns, NAN, deviation};
}

static void describe_reading(Draft *draft) {
    g_autoptr(GPtrArray) formats = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < draft->rows->len && formats->len < MAX_FORMATS; i++) {
        const Row *row = draft_row(draft, i);
        if (row->dropped || !row->format || g_ptr_array_find(formats, row->format, NULL))
            continue;
        g_ptr_array_add(formats, (void *)row->format);
        g_string_append_printf(text, "%s%s", text->len ? "; " : "", row->format);
    }
    for (guint i = 0; formats->len && i < draft->left_out->len; i++)
        g_string_append_printf(text, "; %s%s",
                               i ? "" : "left out: ", (char *)draft->left_out->pdata[i]);
    draft->reader->record->reading = text->len ? g_strdup(text->str) : NULL;
}

static void take_work(double *work, double rate, double ns) {
    if (isnan(*work) && rate * ns > 0 && isfinite(rate * ns))
        *work = rate * ns / 1e9;
}

static void take_details(Benchmark *benchmark, const Row *row) {
    if (isfinite(row->resolution_ns))
        benchmark->resolution_ns = fmax(benchmark->resolution_ns, row->resolution_ns);
    take_work(&benchmark->items, row->rates.items, row->ns);
    take_work(&benchmark->bytes, row->rates.bytes, row->ns);
    take_work(&benchmark->flops, row->rates.flops, row->ns);
}

static void take_aggregate(Reader *reader, Benchmark *benchmark, const Row *row) {
    Aggregate *aggregate = &benchmark->aggregate;
    bool spread = row->statistic == STATISTIC_STDDEV;
    double *value = spread                             ? &aggregate->stddev_ns
                    : row->statistic == STATISTIC_MEAN ? &aggregate->mean_ns
                                                       : &aggregate->median_ns;
    if (!isnan(*value)) {
        reader_reject(reader, row->name, "an earlier row gives the same aggregate");
    } else if (spread ? row->ns >= 0 && isfinite(row->ns)
                      : reader_check_time(reader, benchmark, row->ns)) {
        *value = row->ns;
        aggregate->count = MAX(aggregate->count, row->runs);
        reader->record->rows_used++;
        if (!spread)
            take_details(benchmark, row);
    }
}

static Side *side_of(const Draft *draft, Role role) {
    const Record *record = draft->reader->record;
    return record_side(record, record->sides->len > 1 && role == ROLE_AFTER);
}

static void take_rows(Draft *draft) {
    Reader *reader = draft->reader;
    g_autoptr(GPtrArray) zeros = g_ptr_array_new();
    bool warned = false;
    for (guint i = 0; i < draft->rows->len; i++) {
        const Row *row = draft_row(draft, i);
        if (row->dropped || row->statistic == STATISTIC_OTHER)
            continue;
        reader->line = row->line;
        if (row->mark == MARK_LONE_COMMA && !warned)
            reader_warn(reader, "comma", "a comma in a time is taken to group thousands");
        warned |= row->mark == MARK_LONE_COMMA;
        Benchmark *benchmark = side_benchmark(side_of(draft, row->role), row->name);
        if (row->outcome == OUTCOME_FAILED) {
            reader_errored(reader, benchmark, row->message);
        } else if (row->outcome == OUTCOME_SKIPPED) {
            benchmark_end(benchmark, OUTCOME_SKIPPED, row->message);
            reader->record->rows_used++;
        } else if (row->ns == 0 && (row->command || row->tier == TIER_COMPARISON) &&
                   row->statistic != STATISTIC_STDDEV) {
            /* hyperfine takes its shell's time off and stops at 0; a comparison rounds to it. */
            g_ptr_array_add(zeros, benchmark);
            reader_reject(reader, row->name, "a time too short to measure is given as 0");
        } else if (row->statistic == STATISTIC_NONE &&
                   reader_add(reader, benchmark, row->ns, row->calls)) {
            take_details(benchmark, row);
            take_spread(benchmark, row);
        }
    }
    for (guint i = 0; i < zeros->len; i++)
        if (!((Benchmark *)zeros->pdata[i])->samples->len)
            benchmark_end(zeros->pdata[i], OUTCOME_SKIPPED, "too short to measure");
}

static void take_aggregates(Draft *draft) {
    bool warned = false;
    for (guint i = 0; i < draft->rows->len; i++) {
        const Row *row = draft_row(draft, i);
        if (row->dropped || row->statistic <= STATISTIC_NONE || row->statistic == STATISTIC_OTHER)
            continue;
        Benchmark *benchmark = side_benchmark(side_of(draft, row->role), row->name);
        if (benchmark->samples->len || benchmark->outcome != OUTCOME_TIMED)
            continue;
        draft->reader->line = row->line;
        if (!warned)
            reader_warn(draft->reader, "aggregates",
                        "the log holds only aggregates (mean, median, deviation) for some "
                        "benchmarks, so those stand in for samples");
        warned = true;
        take_aggregate(draft->reader, benchmark, row);
    }
}

static void take_note(Draft *draft, const Note *note, Side *side) {
    draft->reader->line = note->line;
    if (is_passing_key(note->key))
        side_set(side, note->key, note->value);
    else
        reader_set(draft->reader, side, note->key, note->value);
}

/* Settings above the first marker hold for both sides, unless a side has its own. */
static void take_notes(Draft *draft) {
    bool marked = draft->blocks->len == 0 || draft_block(draft, 0)->heading.role != ROLE_NONE;
    for (int shared = 0; shared < 2; shared++) {
        for (guint i = 0; i < draft->notes->len; i++) {
            guint index = shared ? draft->notes->len - 1 - i : i;
            const Note *note = &g_array_index(draft->notes, Note, index);
            bool preamble = marked && note->row == 0 && note->role == ROLE_NONE &&
                            draft->reader->record->sides->len > 1;
            Role role = draft->rows->len
                            ? draft_row(draft, MIN(note->row, draft->rows->len - 1))->role
                            : note->role;
            if (!shared && !preamble)
                take_note(draft, note, side_of(draft, role));
            for (role = ROLE_BEFORE; shared && preamble && role <= ROLE_AFTER; role++)
                if (!side_get(side_of(draft, role), note->key))
                    side_set(side_of(draft, role), note->key, note->value);
        }
    }
}

static bool notes_have_two_sides(const Draft *draft) {
    unsigned roles = 0;
    for (guint i = 0; i < draft->notes->len; i++)
        roles |= g_array_index(draft->notes, Note, i).role;
    return roles == ROLE_BOTH;
}

static void warn_of_lone_marker(Draft *draft) {
    const Block *last = &draft->pending;
    Role first = draft->blocks->len ? draft_block(draft, 0)->role : ROLE_NONE;
    if (last->heading.kind != HEADING_MARKER || first == ROLE_NONE || first == last->heading.role)
        return;
    draft->reader->line = last->line;
    reader_warn(draft->reader, "sides", "no readable rows follow '%s'", last->text);
}

void draft_finish(Draft *draft) {
    keep_first_tier(draft);
    unsigned marks = draft->comma ? MARK_COMMA : 0;
    for (guint i = 0; i < draft->rows->len; i++)
        marks |= draft_row(draft, i)->mark & (MARK_COMMA | MARK_POINT);
    for (guint i = 0; i < draft->blocks->len; i++) {
        settle_partial_rows(draft, draft_block(draft, i));
        settle_marks(draft, draft_block(draft, i), marks == MARK_COMMA);
    }
    drop_totals(draft);
    keep_best_clock(draft);
    find_aggregates(draft);
    bool two = draft->rows->len ? assign_sides(draft) : notes_have_two_sides(draft);
    record_add_side(draft->reader->record, two ? "before" : NULL);
    if (two)
        record_add_side(draft->reader->record, "after");
    else
        warn_of_lone_marker(draft);
    part_measures(draft);
    qualify_names(draft, false);
    if (draft->tables > 1)
        qualify_names(draft, true);
    describe_reading(draft);
    take_rows(draft);
    take_aggregates(draft);
    take_notes(draft);
}
