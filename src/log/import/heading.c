#include "log/import/heading.h"

#include "log/import/words.h"

#define BEFORE_WORDS                                                                           \
    " before old baseline base previous previously prev original originally orig master main " \
    "trunk upstream unpatched unoptimized unoptimised unmodified without prior pre vanilla "   \
    "reverted reverting "
#define AFTER_WORDS                                                                       \
    " after afterwards new patched optimized optimised now candidate contender proposed " \
    "updated improved modified post ours "
#define CHANGE_WORDS " pr patch patches change changes commit branch cl fix diff mr "
#define FILLER_WORDS                                                                              \
    " benchmark benchmarks bench result results performance timing timings times numbers output " \
    "and on of for from at using with the this these my current "
enum { SHORT_WORDS = 4, SENTENCE_WORDS = 14, MAX_TITLE_BYTES = 40, MAX_HEADING_BYTES = 2000 };

Role role_of_word(const char *word) {
    if (word_in(word, BEFORE_WORDS))
        return ROLE_BEFORE;
    return word_in(word, AFTER_WORDS) ? ROLE_AFTER : ROLE_NONE;
}

static Role role_at(const Words *words, int index) {
    const char *word = words->at[index], *previous = index ? words->at[index - 1] : "";
    const char *next = words->at[index + 1];
    if (word_in(word, CHANGE_WORDS) &&
        (word_in(next, " reverted disabled removed undone ") ||
         (word_in(next, " not ") && word_in(words->at[index + 2], " applied enabled "))))
        return ROLE_BEFORE;
    /* A language model's parameter. */
    if (word_in(word, " new ") && word_in(next, " tokens "))
        return ROLE_NONE;
    if (word_in(previous, " no non not ") &&
        (word_in(word, AFTER_WORDS) || word_in(word, " pr patch ")))
        return ROLE_BEFORE;
    if (word_in(word, words->count == 1 ? " pr patch branch " : " pr patch ") &&
        words->count <= 2 && role_of_word(previous) == ROLE_NONE)
        return ROLE_AFTER;
    if (!word_in(word, CHANGE_WORDS))
        return role_of_word(word);
    if (index > 1 && word_in(previous, " the "))
        previous = words->at[index - 2];
    return word_in(previous, " this these my with ") ? ROLE_AFTER : ROLE_NONE;
}

/* `leads` tells whether only fillers come before the word that names the side. */
static Role role_of_words(const Words *words, bool *leads) {
    int first = 0;
    for (*leads = true; first < words->count && role_at(words, first) == ROLE_NONE; first++)
        *leads &= word_in(words->at[first], FILLER_WORDS "no non not ");
    if (first == words->count)
        return ROLE_NONE;
    Role role = role_at(words, first);
    bool governs = word_in(words->at[first], " before after without prior "), added = false;
    for (int i = first + 1; i < words->count; i++) {
        added |= word_in(words->at[i], " with plus ");
        Role other = role_at(words, i);
        if (other == ROLE_NONE || other == role)
            continue;
        if (word_in(words->at[i - 1], " and vs versus ") ||
            (i == first + 1 && (!governs || word_in(words->at[i], " before after "))))
            return ROLE_NONE;
        /* "main with this patch" */
        if (added && !governs && other == ROLE_AFTER)
            return ROLE_AFTER;
        if (!governs && !*leads)
            return ROLE_NONE;
    }
    return role;
}

static char *spell_out(const char *text) {
    static GRegex *tags, *parent;
    g_autofree char *untagged = pattern_replace(&tags, "</?[a-z][a-z0-9]*( open)?>", text, " "),
                    *bare = pattern_replace(&parent, "\\bHEAD[~^]", untagged, "previous ");
    g_autoptr(GString) spelled = g_string_new(bare);
    g_string_replace(spelled, "w/o", "without", 0);
    g_string_replace(spelled, "W/O", "without", 0);
    g_string_replace(spelled, "w/ ", "with ", 0);
    g_string_replace(spelled, " + ", " with ", 0);
    return plain_words(spelled->str);
}

Role role_of_text(const char *text) {
    g_autofree char *plain = spell_out(text);
    g_auto(Words) words = {0};
    words_split(&words, plain);
    bool leads = false;
    return role_of_words(&words, &leads);
}

/* Where a title stands in the text, as whole words; or NULL. */
static const char *find_title(const char *text, const char *title) {
    for (const char *at = text; (at = strcasestr(at, title)); at++)
        if ((at == text || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(title)]))
            return at;
    return NULL;
}

Role side_named(const LogHints *hints, const char *text) {
    if (!hints->sides)
        return role_of_text(text);
    const char *old = hints->sides[0], *new = hints->sides[1];
    bool before = find_title(text, old), after = find_title(text, new);
    /* One title may hold the other, as "main+fix" does. */
    return before && (!after || find_title(old, new))   ? ROLE_BEFORE
           : after && (!before || find_title(new, old)) ? ROLE_AFTER
                                                        : ROLE_NONE;
}

char *subject_of(const LogHints *hints, const char *text) {
    Role role = side_named(hints, text);
    const char *title = hints->sides && role ? hints->sides[role == ROLE_AFTER] : "";
    g_autoptr(GString) rest = g_string_new(text);
    g_string_erase(rest, *title ? find_title(text, title) - text : 0, (gssize)strlen(title));
    g_autofree char *plain = spell_out(rest->str);
    g_auto(Words) words = {0};
    words_split(&words, plain);
    g_string_truncate(rest, 0);
    for (const char *const *word = words.at; **word; word++) {
        bool side = role_of_word(*word) ||
                    word_in(*word, CHANGE_WORDS "with this the my on results no non not applied ");
        if (!(role && side) && !word_in(*word, " ref cmp ") && time_unit_ns(*word) == 0)
            g_string_append_printf(rest, "%s%s", rest->len ? " " : "", *word);
    }
    return g_strdup(rest->str);
}

bool may_be_older(const char *title, const char *label) {
    static GRegex *revision;
    g_autofree char *plain = plain_words(label ?: "");
    return strlen(title) <= MAX_TITLE_BYTES && has_word(plain, " master main trunk ") &&
           !has_word(plain, " before old base baseline ") &&
           pattern_matches(&revision,
                           "(?i)\\bv\\d|\\d\\.\\d+(?![\\d%x])|\\b[0-9a-f]{7,}\\b|release", title,
                           NULL);
}

static bool is_command(const char *line) {
    static GRegex *command;
    return pattern_matches(&command, "^([$%+] |\\S*[$] |Running |\\.[/\\\\]|git |go test)| --\\w",
                           line, NULL);
}

static bool has_heading_form(const char *line) {
    static GRegex *form;
    return pattern_matches(&form,
                           ":[*_`\" ]*$|^(#+ |\\*\\*|__|==|--|\\[)|<(summary|h\\d|b)>|(?i)\\((this "
                           "pr|before|after|main|master)\\)$",
                           line, NULL);
}

Heading heading_of(const char *line) {
    if (strlen(line) > MAX_HEADING_BYTES)
        return (Heading){HEADING_PROSE, ROLE_NONE};
    if (is_command(line))
        return (Heading){HEADING_COMMAND, role_of_text(line)};
    const char *stop = g_strrstr(line, ". ");
    bool sentences = stop && stop - line > 20;
    static GRegex *version;
    g_autofree char *bare =
        pattern_replace(&version, " v?\\d+\\.\\d+\\.\\d\\S*", sentences ? stop : line, "");
    g_autofree char *plain = spell_out(bare);
    g_auto(Words) words = {0};
    words_split(&words, plain);
    bool leads = false, formed = has_heading_form(line);
    bool brief = words.count <= SHORT_WORDS && !sentences;
    Role role = role_of_words(&words, &leads);

    if (role != ROLE_NONE && !g_str_has_suffix(line, "?")) {
        if (leads && (brief || formed))
            return (Heading){HEADING_MARKER, role};
        if (formed || (brief && has_word(plain, " before after baseline without ")) ||
            (leads && g_ascii_isupper(*line) && words.count <= SENTENCE_WORDS &&
             has_word(plain, " before after without with ")))
            return (Heading){HEADING_MENTION, role};
    }
    if (brief && has_word(plain, " run trial repetition round attempt iteration pass ") &&
        (strpbrk(plain, "0123456789") ||
         has_word(plain, " first second third another next again ")))
        return (Heading){HEADING_REPEAT, ROLE_NONE};
    bool title = formed || (words.count == 1 && has_word(plain, " vs versus "));
    return (Heading){title ? HEADING_TITLE : HEADING_PROSE, ROLE_NONE};
}
