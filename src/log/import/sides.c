/* Decides which rows are before and which after. Whatever is inferred is also said. */
#include "log/import/draft.h"
#include "log/import/words.h"

#define SIDE_WORD(words)                                                           \
    "(?i)[-_/ ]?(\\((" words ")\\)|(?-i:(?<![a-zA-Z])|(?<=[a-z])(?=[A-Z]))(" words \
    ")(?-i:(?![a-z]))(?-i:(?<![A-Z])|(?![A-Z])))"

static const char *role_name(Role role) {
    return role == ROLE_NONE ? "only" : role == ROLE_BEFORE ? "before" : "after";
}

static void add_names(const Draft *draft, const Block *block, GHashTable *names) {
    for (guint i = block->first_row; i < block->end_row; i++)
        if (!draft_row(draft, i)->dropped)
            g_hash_table_insert(names, (void *)draft_row(draft, i)->name, draft_row(draft, i));
}

static bool repeats_names(const Draft *draft, const Block *block, GHashTable *names) {
    for (guint i = block->first_row; i < block->end_row; i++) {
        const Row *row = draft_row(draft, i), *earlier = g_hash_table_lookup(names, row->name);
        if (!row->dropped && earlier && earlier->package == row->package)
            return true;
    }
    return false;
}

static bool is_empty(const Draft *draft, const Block *block) {
    for (guint i = block->first_row; i < block->end_row; i++)
        if (!draft_row(draft, i)->dropped)
            return false;
    return true;
}

/* The reader, moved to the block's first row for a warning. */
static Reader *reader_at(const Draft *draft, const Block *block) {
    draft->reader->line = draft_row(draft, block->first_row)->line;
    return draft->reader;
}

/* The roles that blocks have so far, as ROLE_BEFORE | ROLE_AFTER. */
static unsigned roles_given(const Draft *draft) {
    unsigned roles = 0;
    for (guint i = 0; i < draft->blocks->len; i++)
        roles |= draft_block(draft, i)->role;
    return roles;
}

/* Comparison columns and a diff's signs give each row its own role. */
static bool follow_rows(Draft *draft) {
    unsigned roles = 0;
    for (guint i = 0; i < draft->rows->len; i++)
        roles |= draft_row(draft, i)->dropped ? 0 : draft_row(draft, i)->role;
    for (guint i = 0; roles == ROLE_BOTH && i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        if (row->role == ROLE_NONE && !row->dropped) {
            row->dropped = true;
            draft->reader->line = row->line;
            reader_reject(draft->reader, row->name, "it is on neither side");
        }
    }
    return roles == ROLE_BOTH;
}

static void follow_captions(Draft *draft) {
    if (draft->blocks->len != 2 || draft->pending.heading.kind != HEADING_MARKER)
        return;
    Block *first = draft_block(draft, 0), *second = draft_block(draft, 1);
    if (first->role != ROLE_NONE || second->role != opposite(draft->pending.heading.role))
        return;
    first->role = second->role;
    second->role = draft->pending.heading.role;
    reader_warn(reader_at(draft, first), "sides",
                "the labels seem to follow their tables, so this one is taken as %s",
                role_name(first->role));
}

static void follow_commands(Draft *draft) {
    unsigned hints = 0;
    for (guint i = 0; i < draft->blocks->len; i++)
        hints |= draft_block(draft, i)->hint;
    for (guint i = 0; hints == ROLE_BOTH && i < draft->blocks->len; i++) {
        Block *block = draft_block(draft, i);
        block->role = block->hint;
        if (block->role == ROLE_BEFORE)
            reader_warn(reader_at(draft, block), "sides",
                        "no heading names the sides; this table is taken as before, from the "
                        "command above it");
    }
}

/* Two tables of the same names, with a title between them. */
static void follow_order(Draft *draft) {
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    Block *second = NULL;
    for (guint i = 0; i < draft->blocks->len; i++) {
        Block *block = draft_block(draft, i);
        if (block->heading.kind == HEADING_TITLE && repeats_names(draft, block, names)) {
            if (second)
                return;
            second = block;
        }
        add_names(draft, block, names);
    }
    if (!second)
        return;
    draft_block(draft, 0)->role = ROLE_BEFORE;
    second->role = ROLE_AFTER;
    reader_warn(reader_at(draft, second), "sides",
                "nothing says which table is before; this one, under '%s', is taken as after "
                "because it comes second; --sides OLD,NEW settles it",
                second->text);
}

/* One side has a label. The other is a table of the same names, with a title if there is one. */
static void find_counterpart(Draft *draft, Role known) {
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    const Block *last = NULL;
    for (guint i = 0; i < draft->blocks->len; i++)
        if (draft_block(draft, i)->role == known)
            add_names(draft, last = draft_block(draft, i), names);
    Block *found = NULL;
    guint rivals = 0;
    for (guint i = 0; i < draft->blocks->len; i++) {
        Block *block = draft_block(draft, i);
        if (block->role != ROLE_NONE || !repeats_names(draft, block, names))
            continue;
        bool titled = i == 0 || block->heading.kind == HEADING_TITLE;
        found = titled || !found ? block : found;
        rivals += titled;
    }
    if (!found || rivals > 1 ||
        (found < last && found->text && may_be_older(found->text, last->text)))
        return;
    found->role = opposite(known);
    reader_warn(reader_at(draft, found), "sides",
                "this table has no label; it is taken as %s because the other is %s",
                role_name(found->role), role_name(known));
}

static void drop_block(Draft *draft, const Block *block) {
    reader_warn(reader_at(draft, block), "sides",
                "this table is not used: no heading puts it before or after");
    for (guint i = block->first_row; i < block->end_row; i++) {
        Row *row = draft_row(draft, i);
        draft->reader->record->rows_unread += !row->dropped;
        row->dropped = true;
    }
}

/* Nor are tables under "main" and under "before" runs of one thing. */
static void part_labels(Draft *draft, Block *block, Block *earlier) {
    g_autofree char *one = plain_words(block->text ?: ""),
                    *other = plain_words(earlier->text ?: "");
    if (!earlier->role || block->title != earlier->title || g_str_equal(one, other))
        return;
    block->title = draft_join(draft, block->title, block->text);
    earlier->title = draft_join(draft, earlier->title, earlier->text);
}

/* A block with no role continues the side above it. */
static void fill_sides(Draft *draft, bool two) {
    g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL),
                          after = g_hash_table_new(NULL, NULL);
    Block *last[ROLE_BOTH] = {NULL};
    bool warned = false;
    Role side = ROLE_NONE;
    for (guint i = 0; i < draft->blocks->len; i++) {
        Block *block = draft_block(draft, i);
        side = two && block->role != ROLE_NONE ? block->role : side;
        GHashTable *names = side == ROLE_AFTER ? after : before;
        bool repeats = repeats_names(draft, block, names), labelled = block->role != ROLE_NONE;
        bool rerun =
            i && block->heading.kind == HEADING_COMMAND && block->command == block[-1].command;
        bool apart = last[side] && draft_row(draft, block->first_row)->table !=
                                       draft_row(draft, last[side]->first_row)->table;
        bool variant =
            repeats && !labelled && block->heading.kind == HEADING_TITLE && !block[-1].subtitled;
        if (two && labelled && repeats && last[side])
            part_labels(draft, block, last[side]);
        if (two && (side == ROLE_NONE || variant) && !is_empty(draft, block)) {
            drop_block(draft, block);
        } else if (!warned && last[side] &&
                   (block->title == last[side]->title
                        ? repeats && !rerun && !apart
                        : two && labelled && !repeats && block->text != last[side]->text)) {
            warned = true;
            reader_warn(reader_at(draft, block), "mixed",
                        "the table under '%s' is pooled with the %s side's earlier rows; if it "
                        "measures something else, give it a file of its own",
                        block->text, role_name(side));
        }
        last[side] = block;
        add_names(draft, block, names);
        for (guint k = block->first_row; k < block->end_row; k++)
            draft_row(draft, k)->role = side;
    }
}

/* The side that a word of a name gives, as in "sort/old" and "sort/new". Takes the word out. */
static Role split_name(Draft *draft, const char **name) {
    static GRegex *words[2], *title;
    const LogHints *hints = draft->reader->hints;
    g_autofree char *old = pattern_replace(
        &words[0], SIDE_WORD("before|old|baseline|master|main|original|without|HEAD[~^]\\d*"),
        *name, "");
    g_autofree char *new = pattern_replace(
        &words[1], SIDE_WORD("after|new|patched|optimi[sz]ed|(this )?pr|with"), *name, "");
    g_autofree char *subject = subject_of(hints, *name);
    bool labelled = hints->sides || !*subject;
    Role role = labelled ? side_named(hints, *name)
                         : (Role)(!g_str_equal(old, *name) * ROLE_BEFORE +
                                  !g_str_equal(new, *name) * ROLE_AFTER);
    const char *rest = labelled ? subject : g_strstrip(role == ROLE_BEFORE ? old : new);
    rest += strspn(rest, ", ");
    g_autofree char *tidy = pattern_replace(&title, " \\w+=(?= |$)|^\\w+=(?: |$)", rest, "");
    *name = draft_intern(draft, *tidy ? tidy : "time");
    return (Role)(role % ROLE_BOTH);
}

/* The rows' names tell the sides, if each has its like on the other. */
static bool follow_names(Draft *draft) {
    g_autoptr(GHashTable) roles = g_hash_table_new(NULL, NULL),
                          spelled = g_hash_table_new(NULL, NULL);
    guint pairs = 0, named = 0;
    for (guint i = 0; i < draft->rows->len; i++) {
        const char *name = draft_row(draft, i)->name;
        guint role = draft_row(draft, i)->dropped ? ROLE_NONE : split_name(draft, &name);
        guint seen = GPOINTER_TO_UINT(g_hash_table_lookup(roles, name));
        /* "main" and "before" are two things, and not runs of one. */
        if (g_hash_table_add(spelled, (void *)draft_row(draft, i)->name) && (seen & role))
            return false;
        pairs += seen != ROLE_BOTH && (seen | role) == ROLE_BOTH;
        named += role && !seen;
        g_hash_table_insert(roles, (void *)name, GUINT_TO_POINTER(seen | role));
    }
    if (!pairs || pairs < named)
        return false;
    for (guint i = 0; i < draft->rows->len; i++) {
        const char *name = draft_row(draft, i)->name;
        if ((draft_row(draft, i)->role = split_name(draft, &name)))
            draft_row(draft, i)->name = name;
    }
    draft->reader->line = draft_row(draft, 0)->line;
    if (!draft->reader->hints->sides)
        reader_warn(draft->reader, "sides", "no heading names the sides, so the rows' names do");
    return follow_rows(draft);
}

static Role command_side(Draft *draft, const char *command) {
    static GRegex *file;
    g_autofree char *rest = pattern_replace(&file, " \\S*[./]\\S*", command, "");
    return split_name(draft, &(const char *){rest});
}

/* Two lone times whose labels each name a side are one case, however else they are worded. */
static bool pair_labels(Draft *draft) {
    if (draft->rows->len != 2 || draft_row(draft, 0)->command)
        return false;
    Row *rows = draft_row(draft, 0);
    Role roles[2];
    for (int i = 0; i < 2; i++) {
        g_autofree char *label = g_strconcat(rows[i].name, ":", NULL);
        if (rows[i].dropped || !strchr(label, ' ') ||
            draft_block(draft, rows[i].block)->heading.role)
            return false;
        roles[i] = draft->reader->hints->sides ? side_named(draft->reader->hints, label)
                                               : heading_of(label).role;
    }
    if (!roles[0] && roles[1] == ROLE_AFTER && g_ascii_strncasecmp(rows->name, "current ", 8) == 0)
        roles[0] = ROLE_BEFORE;
    if ((roles[0] | roles[1]) != ROLE_BOTH)
        return false;
    draft->reader->line = rows->line;
    reader_warn(draft->reader, "sides",
                "two labelled times are taken as one case, with '%s' before",
                rows[roles[1] == ROLE_BEFORE].name);
    for (int i = 0; i < 2; i++)
        rows[i].role = roles[i], rows[i].name = draft_intern(draft, "time");
    return true;
}

/* Just two of hyperfine's commands are one case, whatever they are called. */
static bool pair_commands(Draft *draft, bool two) {
    Row *first = draft_row(draft, 0), *last = draft_row(draft, draft->rows->len - 1);
    for (const Row *row = first; row <= last; row++)
        if (row->dropped || !row->command ||
            (two ? row->name != (row->role == first->role ? first : last)->name
                 : row->command > 2 || (row > first && row->command < row[-1].command)))
            return two;
    const char *one = first->name, *other = last->name;
    Role roles[] = {split_name(draft, &one), split_name(draft, &other)};
    /* A file that a command is given names a side only if nothing else differs. */
    if (one != other && !draft->reader->hints->sides)
        roles[0] = command_side(draft, first->name), roles[1] = command_side(draft, last->name);
    bool ancestors = roles[0] && strstr(first->name, "HEAD");
    if (!two && (first->command == last->command ||
                 ((draft->reader->hints->sides || ancestors) && roles[0] == roles[1])))
        return false;
    guint old = roles[0] != roles[1] && (roles[0] == ROLE_AFTER || roles[1] == ROLE_BEFORE) ? 2 : 1;
    draft->reader->line = first->line;
    if (!two && (roles[0] | roles[1]) != ROLE_BOTH)
        reader_warn(draft->reader, "sides",
                    "of the two commands, '%s' is taken as before; --sides OLD,NEW settles it",
                    (old == 1 ? first : last)->name);
    const char *name = (old == 1 || two ? last : first)->name;
    for (Row *row = first; row <= last; row++) {
        row->role = two ? row->role : row->command == old ? ROLE_BEFORE : ROLE_AFTER;
        row->name = name;
    }
    return true;
}

bool assign_sides(Draft *draft) {
    if (follow_rows(draft) || (draft->reader->loose && (pair_commands(draft, false) ||
                                                        follow_names(draft) || pair_labels(draft))))
        return true;
    for (guint i = 0; i < draft->blocks->len; i++) {
        Block *block = draft_block(draft, i);
        if (is_empty(draft, block))
            block->hint = ROLE_NONE;
        else
            block->role = block->heading.role;
    }
    follow_captions(draft);
    if (!roles_given(draft))
        follow_commands(draft);
    if (!roles_given(draft) && !draft->reader->hints->sides)
        follow_order(draft);
    unsigned roles = roles_given(draft);
    if (roles && roles != ROLE_BOTH)
        find_counterpart(draft, (Role)roles);
    bool two = roles_given(draft) == ROLE_BOTH;
    fill_sides(draft, two);
    return two && pair_commands(draft, true);
}
