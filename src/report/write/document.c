#include "report/write/document.h"

#include "report/write/escape.h"
#include "report/write/numbers.h"

/* GitHub takes 65,536 characters. Tables and lists stop short, to leave room for paragraphs. */
enum { MARKDOWN_LIMIT = 65000, MARKDOWN_ROOM = 56000, LONGEST_PROSE = 600, LINE_COLUMNS = 100 };

Document document_begin(bool markdown) {
    return (Document){.markdown = markdown, .out = g_string_new(NULL)};
}

static char *prose(const Document *document, const char *text) {
    g_autofree char *plain = literal_clipped(text, LONGEST_PROSE);
    return document->markdown ? literal_prose(plain) : g_steal_pointer(&plain);
}

void document_break(Document *document) {
    g_autoptr(GString) labels = g_steal_pointer(&document->labels_left_out);
    if (labels) {
        g_autofree char *kinds = prose(document, labels->str);
        g_string_append_printf(document->out, "- … and %s, which the JSON report has%s%s\n",
                               format_count(document->items_left_out, "more line").text,
                               *kinds ? ": " : "", kinds);
    }
    document->items_left_out = 0;
    document->in_list = false;
}

/* Only a report of very many blocks comes to this. No markup spans two lines. */
static void cut_to_limit(GString *out) {
    g_string_truncate(out, g_strrstr_len(out->str, MARKDOWN_LIMIT, "\n") + 1 - out->str);
    g_string_append(out, "\n… and more, which the JSON report has.\n");
}

char *document_end(Document *document) {
    document_break(document);
    if (document->markdown && document->out->len > MARKDOWN_LIMIT)
        cut_to_limit(document->out);
    return g_string_free(g_steal_pointer(&document->out), FALSE);
}

/* Returns where the block must end. It gets most of the room left, so later ones still get some. */
static gsize begin_block(Document *document) {
    document_break(document);
    if (document->out->len)
        g_string_append_c(document->out, '\n');
    gsize used = document->out->len;
    return used + (MARKDOWN_ROOM - MIN(used, MARKDOWN_ROOM)) * 3 / 4;
}

void document_heading(Document *document, const char *text) {
    begin_block(document);
    g_autofree char *heading = prose(document, text);
    g_string_append_printf(document->out, "%s%s\n", document->markdown ? "### " : "", heading);
}

static void append_wrapped(GString *out, const char *text) {
    /* An interval stays on one line. */
    g_auto(GStrv) words = g_regex_split_simple(" (?![-+\\d.e%]+\\])", text, 0, 0);
    guint column = 0;
    for (char **word = words; *word; word++) {
        guint width = text_columns(*word);
        bool fits = column + 1 + width <= LINE_COLUMNS;
        g_string_append_printf(out, "%s%s", !column ? "" : fits ? " " : "\n", *word);
        column = column && fits ? column + 1 + width : width;
    }
}

void document_paragraph(Document *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *paragraph = prose(document, text);
    begin_block(document);
    if (document->markdown)
        g_string_append(document->out, paragraph);
    else
        append_wrapped(document->out, paragraph);
    g_string_append_c(document->out, '\n');
}

void document_command(Document *document, const char *label, const char *command) {
    begin_block(document);
    g_autofree char *code = document->markdown ? literal_code(command) : literal_plain(command);
    g_string_append_printf(document->out, "%s %s\n", label, code);
}

guint document_table_within(Document *document, const Table *table, gsize room) {
    if (!table_rows(table))
        return 0;
    gsize limit = begin_block(document), used = document->out->len;
    if (document->markdown)
        return table_write_markdown(table, document->out, used + MIN(limit - used, room));
    table_write_text(table, document->out);
    return 0;
}

void document_table(Document *document, const Table *table) {
    guint left_out = document_table_within(document, table, G_MAXSIZE);
    if (left_out)
        document_paragraph(document, "… and %s, which the JSON report has.",
                           format_count(left_out, "more row").text);
}

static char *item_line(const Document *document, const char *label, const char *name,
                       const char *text) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    if (label) {
        g_autofree char *word = prose(document, label);
        g_ptr_array_add(parts, g_strdup_printf(document->markdown ? "**%s**" : "%s", word));
    }
    if (name) {
        g_autofree char *brief = literal_clipped(name, LONGEST_PROSE);
        g_ptr_array_add(parts, document->markdown ? literal_code(brief) : literal_plain(name));
    }
    if (text)
        g_ptr_array_add(parts, prose(document, text));
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(": ", (char **)parts->pdata);
}

static void leave_out(Document *document, const char *label) {
    if (!document->items_left_out++)
        document->labels_left_out = g_string_new(NULL);
    GString *labels = document->labels_left_out;
    if (label && labels->len < LONGEST_PROSE && !strstr(labels->str, label))
        g_string_append_printf(labels, "%s%s", labels->len ? ", " : "", label);
}

void document_item(Document *document, const char *label, const char *name, const char *text) {
    if (!document->in_list)
        document->list_limit = begin_block(document);
    document->in_list = true;
    g_autofree char *line = item_line(document, label, name, text);
    /* A short item must not get in ahead of a more important long one. */
    if (document->markdown &&
        (document->items_left_out || document->out->len + strlen(line) > document->list_limit))
        leave_out(document, label);
    else
        g_string_append_printf(document->out, "%s%s\n", document->markdown ? "- " : "", line);
}
