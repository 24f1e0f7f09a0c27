/* A log that gives no two sides is read again with titles from it as --sides. So a refusal names
 * that flag only where it works. */
#include "log/read/read.h"

#define MARKS "^(#+ )?[-=*_` ]*|[-=*_`: ]+$"
enum { MAX_OFFERS = 32, MAX_REREAD_BYTES = 1 << 20 };

/* Adds two titles, with the likelier old one first. */
static void offer(GPtrArray *offers, const char *one, const char *other) {
    static GRegex *marks;
    if (offers->len == MAX_OFFERS || !one || !other)
        return;
    Role first = role_of_text(one), second = role_of_text(other);
    bool swapped = first != second && (first == ROLE_AFTER || second == ROLE_BEFORE) &&
                   !may_be_older(one, other);
    g_autofree char *old = pattern_replace(&marks, MARKS, swapped ? other : one, ""),
                    *new = pattern_replace(&marks, MARKS, swapped ? one : other, "");
    char *pair[] = {old, new, NULL};
    for (int i = 0; i < 2; i++) {
        g_autofree char *shown = excerpt(pair[i]);
        if (!*pair[i] || strchr(pair[i], ',') || !g_str_equal(shown, pair[i]))
            return;
    }
    if (!g_str_equal(pair[0], pair[1]) &&
        !g_ptr_array_find_with_equal_func(offers, pair, (GEqualFunc)g_strv_equal, NULL))
        g_ptr_array_add(offers, g_strdupv(pair));
}

/* Two names, without the words that both open or close with. */
static void offer_names(GPtrArray *offers, const char *one, const char *other) {
    size_t start = 0, end = 0, first = strlen(one), second = strlen(other);
    for (size_t i = 0; one[i] && one[i] == other[i]; i++)
        start = strchr(" =(", one[i]) ? i + 1 : start;
    for (size_t i = 1; start + i < MIN(first, second) && one[first - i] == other[second - i]; i++)
        end = strchr(" ,)", one[first - i]) ? i : end;
    g_autofree char *old = g_strndup(one + start, first - start - end),
                    *new = g_strndup(other + start, second - start - end);
    offer(offers, old, new);
}

void offer_titles(const Draft *draft) {
    GPtrArray *offers = draft->reader->offers;
    for (guint i = 0; offers && i < draft->neighbours->len; i += 2)
        offer(offers, draft->neighbours->pdata[i], draft->neighbours->pdata[i + 1]);
    for (guint i = 1; offers && i < MIN(draft->blocks->len, MAX_OFFERS / 4); i++)
        if ((draft_block(draft, i - 1)->heading.kind == HEADING_COMMAND) ==
            (draft_block(draft, i)->heading.kind == HEADING_COMMAND))
            offer(offers, draft_block(draft, i - 1)->text, draft_block(draft, i)->text);
    for (guint i = 1; offers && i < MIN(draft->rows->len, 2 * MAX_OFFERS); i++)
        offer_names(offers, draft_row(draft, 0)->name, draft_row(draft, i)->name);
}

/* The record, if it has a case on both sides . */
static Record *reread(const GString *bytes, const char *source, LogHints hints) {
    g_autoptr(Record) record = read_twice(bytes, (Reader){source, .hints = &hints});
    if (!record || record->sides->len != 2)
        return NULL;
    const GPtrArray *before = record_side(record, 0)->benchmarks;
    for (guint i = 0; i < before->len; i++)
        if (side_find(record_side(record, 1), ((Benchmark *)before->pdata[i])->name))
            return g_steal_pointer(&record);
    return NULL;
}

/* The main branch and another's name, where no third title faces either. */
static bool is_branch_pair(const GPtrArray *offers, char **pair) {
    static GRegex *branch;
    for (guint i = 0; i < offers->len; i++) {
        char **rival = offers->pdata[i];
        if (rival != pair && !strchr(rival[0], ' ') && !strchr(rival[1], ' ') &&
            (g_strv_contains((const char *const *)rival, pair[0]) ||
             g_strv_contains((const char *const *)rival, pair[1])))
            return false;
    }
    return word_in(pair[0], " main master trunk ") && role_of_text(pair[1]) != ROLE_BEFORE &&
           !may_be_older(pair[1], pair[0]) &&
           pattern_matches(&branch, "(?i)^(#\\d+|changes|branch|[a-z]\\w*([-/]\\w+)+)$", pair[1],
                           NULL);
}

/* Whether the pair settles the error, which then says so. */
static bool advise(const GString *bytes, const Reader *reader, char **pair) {
    g_autoptr(Record) record =
        reread(bytes, reader->source, (LogHints){pair, reader->hints->unit, true});
    bool bare = !record && !reader->hints->unit;
    if (bare)
        record = reread(bytes, reader->source, (LogHints){pair, "ms", true});
    if (!record || record->rows_unread > record->rows_used)
        return false;
    if (bare && strstr((*reader->error)->message, "--unit"))
        return true;
    g_autofree char *both = g_strjoinv(",", pair), *quoted = g_shell_quote(both),
                    *message = (*reader->error)->message;
    (*reader->error)->message =
        g_strdup_printf("%s; --sides OLD,NEW names the sides, as in --sides %s or its reverse%s",
                        message, quoted, bare ? ", with --unit ms or --unit ops/s" : "");
    return true;
}

Record *follow_offers(const GString *bytes, Reader reader) {
    guint count = (guint)MIN(reader.offers->len, 1 + MAX_REREAD_BYTES / (bytes->len + 1));
    for (guint i = 0; i < count; i++) {
        char **pair = reader.offers->pdata[i];
        g_autoptr(Record) record =
            is_branch_pair(reader.offers, pair)
                ? reread(bytes, reader.source, (LogHints){pair, reader.hints->unit, true})
                : NULL;
        if (!record || record->rows_unread)
            continue;
        reader.record = record, reader.line = 1;
        reader_warn(&reader, "sides", "'%s' is taken as a branch that is newer than '%s'", pair[1],
                    pair[0]);
        g_clear_error(reader.error);
        return g_steal_pointer(&record);
    }
    for (guint i = 0; i < count && reader.error; i++)
        if (advise(bytes, &reader, reader.offers->pdata[i]))
            break;
    return NULL;
}
