/* From a draft's rows and notes to the record. */
#include "log/import/draft.h"

#include <math.h>

static void keep_first_tier(Draft *draft) {
    Tier tier = TIER_COMPARISON;
    for (guint i = 0; i < draft->rows->len; i++)
        tier = MIN(tier, draft_row(draft, i)->tier);
    bool warned[TIER_COMPARISON + 1] = {false};
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        row->dropped = row->tier != tier;
        if (!row->dropped || warned[row->tier])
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

/* A name that one side has in several packages is several benchmarks, on both sides. */
static void qualify_names(Draft *draft) {
    g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) after = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < draft->rows->len; i++) {
        const Row *row = draft_row(draft, i);
        if (row->dropped || !row->package)
            continue;
        GHashTable *packages = row->role == ROLE_AFTER ? after : before;
        const char *package = g_hash_table_lookup(packages, row->name);
        if (package && package != row->package && g_hash_table_add(shared, (void *)row->name) &&
            g_hash_table_size(shared) == 1) {
            draft->reader->line = row->line;
            reader_warn(draft->reader, "packages",
                        "a name that occurs in several packages is several benchmarks; each has "
                        "its package added in brackets");
        }
        g_hash_table_insert(packages, (void *)row->name, (void *)row->package);
    }
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        if (row->package && g_hash_table_contains(shared, row->name)) {
            g_autofree char *name = g_strdup_printf("%s (%s)", row->name, row->package);
            row->name = draft_intern(draft, name);
        }
    }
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
    bool warned = false;
    for (guint i = 0; i < draft->rows->len; i++) {
        const Row *row = draft_row(draft, i);
        if (row->dropped || row->statistic == STATISTIC_OTHER)
            continue;
        reader->line = row->line;
        if (row->doubtful && !warned)
            reader_warn(reader, "comma", "a comma in a time is taken to group thousands");
        warned |= row->doubtful;
        Benchmark *benchmark = side_benchmark(side_of(draft, row->role), row->name);
        if (row->outcome == OUTCOME_FAILED) {
            reader_errored(reader, benchmark, row->message);
        } else if (row->outcome == OUTCOME_SKIPPED) {
            benchmark_end(benchmark, OUTCOME_SKIPPED, row->message);
            reader->record->rows_used++;
        } else if (row->statistic == STATISTIC_NONE &&
                   reader_add(reader, benchmark, row->ns, row->calls)) {
            take_details(benchmark, row);
        }
    }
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
    return roles == (ROLE_BEFORE | ROLE_AFTER);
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
    for (guint i = 0; i < draft->blocks->len; i++)
        settle_partial_rows(draft, draft_block(draft, i));
    find_aggregates(draft);
    bool two = draft->rows->len ? assign_sides(draft) : notes_have_two_sides(draft);
    record_add_side(draft->reader->record, two ? "before" : NULL);
    if (two)
        record_add_side(draft->reader->record, "after");
    else
        warn_of_lone_marker(draft);
    qualify_names(draft);
    take_rows(draft);
    take_aggregates(draft);
    take_notes(draft);
}
