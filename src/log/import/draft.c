#include "log/import/draft.h"

#include "log/import/words.h"

void draft_init(Draft *draft, Reader *reader) {
    *draft = (Draft){
        .reader = reader,
        .strings = g_string_chunk_new(4096),
        .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
        .blocks = g_array_new(FALSE, FALSE, sizeof(Block)),
        .notes = g_array_new(FALSE, FALSE, sizeof(Note)),
        .values = g_hash_table_new(NULL, NULL),
    };
}

void draft_clear(Draft *draft) {
    g_string_chunk_free(draft->strings);
    g_array_unref(draft->rows);
    g_array_unref(draft->blocks);
    g_array_unref(draft->notes);
    g_hash_table_unref(draft->values);
    g_free(draft->cause);
}

const char *draft_intern(Draft *draft, const char *text) {
    return text ? g_string_chunk_insert_const(draft->strings, text) : NULL;
}

void row_set_time(Row *row, const Number *number, double unit_ns) {
    double unit = number->unit_ns > 0 ? number->unit_ns : unit_ns;
    row->ns = number->value * unit;
    row->resolution_ns = number->step * unit;
    row->doubtful = number->doubtful;
}

void draft_add(Draft *draft, Row row) {
    if (draft->blocks->len == 0 || draft->pending.text) {
        draft->pending.first_row = draft->rows->len;
        g_array_append_val(draft->blocks, draft->pending);
        draft->pending = (Block){0};
    }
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

void draft_prose(Draft *draft, Heading heading, const char *line) {
    Block *pending = &draft->pending;
    if (heading.kind == HEADING_COMMAND) {
        pending->command = draft_intern(draft, line);
        pending->hint = heading.role != ROLE_NONE ? heading.role : pending->hint;
        heading.role = ROLE_NONE;
    }
    if (heading.kind == HEADING_REPEAT || heading.kind < pending->heading.kind)
        return;
    g_autofree char *text = excerpt(line);
    pending->heading = heading;
    pending->text = draft_intern(draft, text);
    pending->line = draft->reader->line;
    if (heading.role != ROLE_NONE)
        draft->marked = heading.role;
}
