#include "log/import/draft.h"

#include "log/import/words.h"

enum { MAX_LEFT_OUT = 4, MAX_LABEL_DISTANCE = 3 };

void draft_init(Draft *draft, Reader *reader) {
    *draft = (Draft){
        .reader = reader,
        .strings = g_string_chunk_new(4096),
        .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
        .blocks = g_array_new(FALSE, FALSE, sizeof(Block)),
        .notes = g_array_new(FALSE, FALSE, sizeof(Note)),
        .left_out = g_ptr_array_new(),
        .neighbours = g_ptr_array_new(),
        .estimates = g_hash_table_new(NULL, NULL),
        .values = g_hash_table_new(NULL, NULL),
    };
}

void draft_clear(Draft *draft) {
    g_string_chunk_free(draft->strings);
    g_array_unref(draft->rows);
    g_array_unref(draft->blocks);
    g_array_unref(draft->notes);
    g_hash_table_unref(draft->values);
    g_ptr_array_unref(draft->left_out);
    g_ptr_array_unref(draft->neighbours);
    g_hash_table_unref(draft->estimates);
    g_free(draft->cause);
}

const char *draft_intern(Draft *draft, const char *text) {
    return text ? g_string_chunk_insert_const(draft->strings, text) : NULL;
}

void row_set_time(Row *row, const Number *number, double unit_ns) {
    double unit = number->unit_ns > 0 ? number->unit_ns : unit_ns;
    row->ns = number->value * unit;
    row->resolution_ns = number->step * unit;
    row->mark = number->mark;
}

static void apply_unit(Row *row, Unit unit) {
    double figure = row->ns;
    row->ns = unit.rate ? unit.ns / figure : unit.ns * figure;
    row->resolution_ns *= unit.rate ? row->ns / figure : unit.ns;
    row->clock = unit.rate ? CLOCK_RATE : row->clock == CLOCK_RATE ? CLOCK_UNNAMED : row->clock;
    row->measure = unit.counted;
    row->bare = false;
}

const char *row_set_figure(Row *row, const char *text, Unit unit, bool decimal_comma) {
    static GRegex *form;
    if (row->tier == TIER_COMPARISON && word_in(text, " failed n/a ")) {
        row->outcome = word_in(text, " failed ") ? OUTCOME_FAILED : OUTCOME_SKIPPED;
        row->message = text;
        return NULL;
    }
    g_autoptr(GMatchInfo) match = NULL;
    pattern_matches(
        &form,
        "^~?(?:(\\d+) ?m(?:in)? ?(?=[\\d.,]+ ?s))?((?i:[-+]?(?:nan|inf)|[-+]?[\\d.](?:[\\d.,'_]| "
        "\\d{3}\\b)*+(?:e[-+]?\\d+)?)) *+((?:[kKMG] (?=\\w+/))?[^\\s(]*?)"
        "(?: *(?:±|\\+/?-) *(?:([\\d.,]+) ?([^\\s(]*)|∞))?(?: *\\(.*\\)| +\\[.*\\]| [^ -~]+)*()$",
        text, &match);
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    Number number, spread;
    /* The seconds that follow minutes have no thousands. */
    if (!parts || !parse_number(parts[2], decimal_comma || *parts[1], &number))
        return "its time is not a number";
    bool percent = g_str_equal(parts[5], "%");
    const char *own = *parts[3] || percent ? parts[3] : parts[5];
    /* benchstat prints only the prefix of its column's unit, and people do so for rates. */
    bool bytes = g_strcmp0(unit.counted, "bytes") == 0;
    g_autofree char *whole = g_strconcat(own, !unit.rate ? "s" : bytes ? "B/s" : "/s", NULL);
    if (word_in(own, " min mins minutes "))
        unit = (Unit){.ns = 60e9};
    else if (*own && row->confidence == 0 && unit.rate && !own[1] && strchr("kKMG", *own) && !bytes)
        unit.ns *= unit_named(whole).ns / 1e9;
    else if (*own &&
             (unit = unit_named(unit_named(own).ns > 0 || row->confidence == 0 ? own : whole)).ns ==
                 0)
        return "its unit is neither a time nor a rate";
    number.value += 60 * g_ascii_strtod(parts[1], NULL);
    row_set_time(row, &(Number){number.value, number.step, 1, number.mark}, 1);
    row->bare = true;
    /* A spread that prints as 0 is not none. */
    if (parse_number(parts[4], decimal_comma, &spread))
        row->spread =
            (spread.value + spread.step / 2) / (percent ? 100 : number.value) *
            (time_unit_ns(parts[5]) > 0 && unit.ns > 0 ? time_unit_ns(parts[5]) / unit.ns : 1);
    if (unit.ns > 0)
        apply_unit(row, unit);
    return NULL;
}

void draft_give_unit(Draft *draft, Unit unit) {
    for (guint i = draft->rows->len; i-- > 0 && draft_row(draft, i)->bare;)
        apply_unit(draft_row(draft, i), unit);
}

const char *draft_join(Draft *draft, const char *first, const char *second) {
    if (!first || !*first || !second || !*second)
        return draft_intern(draft, first && *first ? first : second && *second ? second : NULL);
    g_autofree char *both = g_strconcat(first, ", ", second, NULL);
    return draft_intern(draft, both);
}

/* Moves the titles that were seen into a part of the next block's title. */
static void take_titles(Draft *draft, const char **part) {
    if (draft->above[1] && part)
        *part = draft_join(draft, draft->above[0], draft->above[1]);
    draft->above[0] = draft->above[1] = NULL;
    draft->titled = false;
}

void draft_table(Draft *draft, bool paired) {
    draft->commands = 0;
    draft->pending.subtitled |= draft->titled;
    take_titles(draft, paired ? &draft->section : &draft->subtitle);
    draft->tables += paired || !draft->rerun || !draft->tables;
    draft->rerun = false;
    if (paired) {
        draft->subtitle = NULL;
        draft->pending.text = draft->pending.text ?: "";
    }
}

void draft_leave(Draft *draft, const char *what) {
    g_autofree char *text = excerpt(what);
    if (draft->left_out->len < MAX_LEFT_OUT &&
        !g_ptr_array_find(draft->left_out, draft_intern(draft, text), NULL))
        g_ptr_array_add(draft->left_out, (void *)draft_intern(draft, text));
}

void draft_add(Draft *draft, Row row) {
    if (draft->blocks->len == 0 || draft->pending.text) {
        /* Without a header, plain prose is taken for what a program prints between its runs. */
        draft->pending.subtitled |= draft->titled;
        take_titles(draft, draft->titled || row.role ? &draft->subtitle : NULL);
        draft->pending.title =
            draft_join(draft, draft_join(draft, draft->section, draft->label), draft->subtitle);
        draft->pending.first_row = draft->rows->len;
        g_array_append_val(draft->blocks, draft->pending);
        draft->pending = (Block){0};
    }
    draft->parted = false;
    row.format = row.format ?: draft->format;
    row.name = draft_intern(draft, row.name);
    row.package = row.package ? draft_intern(draft, row.package) : draft->package;
    row.message = draft_intern(draft, row.message);
    row.line = draft->reader->line;
    row.block = draft->blocks->len - 1;
    g_array_append_val(draft->rows, row);
    draft_block(draft, row.block)->end_row = draft->rows->len;
}

bool is_passing_key(const char *key) {
    return word_in(key, " date datetime load_avg mhz_per_cpu host_name executable pkg ");
}

void draft_set(Draft *draft, const char *key, const char *value) {
    g_autofree char *trimmed = g_strstrip(g_strdup(value));
    Note note = {draft_intern(draft, key), draft_intern(draft, trimmed), draft->reader->line,
                 draft->rows->len, draft->marked};
    g_array_append_val(draft->notes, note);
    g_hash_table_insert(draft->values, (void *)note.key, (void *)note.value);
}

static void note_title(Draft *draft, Heading heading, const char *text) {
    static GRegex *marks;
    if (heading.role) {
        g_autofree char *subject = subject_of(draft->reader->hints, text);
        draft->leading = draft->leading ?: heading.role;
        take_titles(draft, heading.role == draft->leading ? &draft->section : NULL);
        draft->label = draft_intern(draft, subject);
        draft->subtitle = NULL;
    } else if (heading.kind == HEADING_TITLE || !draft->titled) {
        g_autofree char *title =
            pattern_replace(&marks, "^(#+|\\[?[-=*_]+) *|[-=*_: ]+\\]?$", text, "");
        draft->above[0] = draft->titled ? draft->above[1] : NULL;
        draft->above[1] = draft_intern(draft, title);
        draft->titled = heading.kind == HEADING_TITLE;
    }
}

/* A label is next to its table. Only one that says nothing but its side reaches further. */
static void age_label(Draft *draft, Heading below, const char *line) {
    Block *pending = &draft->pending;
    if (!pending->heading.role || draft->fenced || below.kind == HEADING_COMMAND)
        return;
    pending->distance += below.kind == HEADING_TITLE ? 2 : 1;
    /* Prose that speaks of the other side puts such a label in doubt. */
    if (*draft->label && side_named(draft->reader->hints, line) == opposite(pending->heading.role))
        pending->distance += MAX_LABEL_DISTANCE;
    if (pending->distance > (pending->heading.kind == HEADING_MENTION ? 1
                             : *draft->label                          ? MAX_LABEL_DISTANCE
                                                                      : G_MAXUINT)) {
        pending->heading = (Heading){HEADING_PROSE, ROLE_NONE};
        draft->label = NULL;
        draft->leading = draft->blocks->len ? draft->leading : ROLE_NONE;
    }
}

void draft_prose(Draft *draft, Heading heading, const char *line) {
    Block *pending = &draft->pending;
    if (draft->reader->hints->sides) {
        heading.role = side_named(draft->reader->hints, line);
        heading.kind = heading.role ? HEADING_MARKER : MIN(heading.kind, HEADING_TITLE);
    }
    if (heading.kind == HEADING_COMMAND) {
        pending->command = draft_intern(draft, line);
        pending->hint = heading.role != ROLE_NONE ? heading.role : pending->hint;
        heading.role = ROLE_NONE;
    }
    draft->rerun |= heading.kind == HEADING_REPEAT;
    if (heading.kind == HEADING_REPEAT)
        return;
    draft->parted |= heading.kind != HEADING_COMMAND;
    age_label(draft, heading, line);
    g_autofree char *text = excerpt(line);
    if (!heading.role || heading.kind >= pending->heading.kind)
        note_title(draft, heading, text);
    if (heading.kind < pending->heading.kind)
        return;
    pending->heading = heading;
    pending->text = draft_intern(draft, text);
    pending->line = draft->reader->line;
    pending->distance = 0;
    if (heading.role != ROLE_NONE)
        draft->marked = heading.role;
}
