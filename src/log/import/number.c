#include "log/import/number.h"

#include "log/reader.h"

#include <math.h>

#define DIGITS "0123456789"
enum { MAX_NUMBER_BYTES = 64 };

static bool is_any(const char *text, size_t length, const char *const *words) {
    for (; *words; words++)
        if (strlen(*words) == length && g_ascii_strncasecmp(text, *words, length) == 0)
            return true;
    return false;
}

double time_unit_ns(const char *unit) {
    static const struct {
        double ns;
        const char *spellings[8];
    } units[] = {
        {1, {"ns", "nsec", "nanoseconds"}},
        {1e3, {"us", "µs", "μs", "usec", "usecs", "microseconds"}},
        {1e6, {"ms", "msec", "msecs", "millis", "milliseconds"}},
        {1e9, {"s", "sec", "secs", "second", "seconds"}},
        {1e-3, {"ps"}},
    };
    size_t length = strlen(unit) - (g_str_has_suffix(unit, "/op") ? 3 : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (is_any(unit, length, units[i].spellings))
            return units[i].ns;
    return 0;
}

static bool is_group(const char *text, char separator) {
    return text[0] == separator && strspn(text + 1, DIGITS) == 3;
}

/* The mark that groups these digits in thousands, or 0. */
static char group_separator(const char *digits, bool decimal_comma) {
    size_t lead = strspn(digits, DIGITS);
    char mark = digits[lead];
    if (lead < 1 || lead > 3 || *digits == '0' || !mark || !is_group(digits + lead, mark))
        return 0;
    char next = digits[lead + 4];
    if (mark == '.')
        return (char)(next == '.' || next == ',' ? mark : 0);
    if (mark == ',' && decimal_comma && next != '.' && next != ',')
        return 0;
    return (char)(strchr(",'_ ", mark) ? mark : 0);
}

/* Copies the number that opens the text, as C spells it, and returns the rest. */
static const char *normalise(const char *text, bool decimal_comma, char *plain, Number *number) {
    if (*text == '-' || *text == '+')
        *plain++ = *text++;
    const char *digits = text;
    char separator = group_separator(text, decimal_comma);
    int groups = 0, decimals = 0;
    while (g_ascii_isdigit(*text) || (separator && is_group(text, separator))) {
        if (*text == separator)
            groups++, text++;
        *plain++ = *text++;
    }
    if ((*text == '.' || *text == ',') && *text != separator && g_ascii_isdigit(text[1])) {
        *plain++ = '.';
        bool lone =
            !groups && *digits != '0' && text > digits && text - digits <= 3 && is_group(text, '.');
        number->mark = *text == ',' ? MARK_COMMA : lone ? MARK_LONE_POINT : MARK_POINT;
        for (text++; g_ascii_isdigit(*text); decimals++)
            *plain++ = *text++;
    }
    long exponent = 0;
    if ((*text == 'e' || *text == 'E') && text[1] != ' ') {
        char *end = NULL;
        exponent = strtol(text + 1, &end, 10);
        if (end > text + 1)
            for (; text < end; text++)
                *plain++ = *text;
    }
    *plain = '\0';
    number->step = pow(10, (double)exponent - decimals);
    if (separator == ',' && groups == 1 && decimals == 0)
        number->mark = MARK_LONE_COMMA;
    return text;
}

static const char *read_number(const char *text, bool decimal_comma, Number *number) {
    static const char *const specials[] = {"nan", "inf", "infinity", "nan(ind)", NULL};
    *number = (Number){0};
    if (strnlen(text, MAX_NUMBER_BYTES) == MAX_NUMBER_BYTES)
        return NULL;
    const char *body = text + (*text == '-' || *text == '+');
    if (!g_ascii_isdigit(*body) && *body != '.') {
        size_t length = strcspn(body, " ");
        number->value = g_ascii_tolower(*body) == 'n' ? NAN : INFINITY;
        return is_any(body, length, specials) ? body + length : NULL;
    }
    char plain[MAX_NUMBER_BYTES];
    const char *rest = normalise(text, decimal_comma, plain, number);
    return parse_double(plain, &number->value) ? rest : NULL;
}

bool parse_number(const char *text, bool decimal_comma, Number *number) {
    const char *rest = read_number(text, decimal_comma, number);
    if (!rest || !*rest)
        return rest != NULL;
    number->unit_ns = time_unit_ns(rest + strspn(rest, " "));
    return number->unit_ns > 0;
}

/* Moves past a k, M, G or T, with its i if it has one, and returns what it stands for. */
static double read_multiple(const char **text, double thousand) {
    static const char letters[] = "KMGT";
    const char *letter = **text ? strchr(letters, **text == 'k' ? 'K' : **text) : NULL;
    if (!letter)
        return 1;
    bool binary = *++*text == 'i' && !g_str_has_prefix(*text, "items");
    *text += binary;
    return pow(binary ? 1024 : thousand, (double)(letter - letters + 1));
}

/* A first letter is a multiple only before one of these: "Mrows" has one, and "Matches" none. */
#define COUNTED                                                                                    \
    "(?<bits>bits?|(?-i:(?<![mg])b|bps))|(?<bytes>(?-i:B)(?:ps)?|bytes?)|(?<flops>flops?)|[fpqrt]" \
    "ps|"                                                                                          \
    "(?:i?op|elem|element|item|i|it|iter|row|t|tok|token|msg|message|req|request|key|px|pix|"      \
    "pixel|"                                                                                       \
    "h|hash|hashe|pkt|packet|event|sample|record|line|node|cell|eval|point|char|task|transaction)" \
    "s?"

Unit unit_named(const char *text) {
    static GRegex *rate, *known;
    g_autofree char *first = g_strndup(text, strcspn(text, "/"));
    const char *per = strchr(text, '/');
    double period = !per ? 1e9 : g_str_equal(per, "/min") ? 60e9 : time_unit_ns(per + 1);
    if (per ? period == 0
            : !pattern_matches(&rate, "(?i)^[kmgt]?(flops|[bfpqrt]ps|iops)$", text, NULL))
        return (Unit){.ns = time_unit_ns(first)};
    g_autoptr(GMatchInfo) match = NULL;
    if (!pattern_matches(&known,
                         "(?i)^(?<times>[kmgt](?:i(?=b))? ?|(?-i:[KMGT]i))?\?(?:" COUNTED
                         "|(?-i:(?<![mg])))$",
                         first, &match))
        return (Unit){period, true, strchr("kKmMgGtT", *text) ? g_intern_string(text) : "items"};
    g_autofree char *times = pattern_group(match, "times"), *bits = pattern_group(match, "bits"),
                    *bytes = pattern_group(match, "bytes"), *flops = pattern_group(match, "flops");
    *times = g_ascii_toupper(*times);
    period /= read_multiple(&(const char *){times}, 1000);
    return (Unit){period * (*bits              ? 8e6
                            : *bytes || *flops ? 1e6
                                               : 1),
                  true,
                  *bits || *bytes ? "bytes"
                  : *flops        ? "flops"
                                  : "items"};
}

Unit unit_in(const char *title) {
    static GRegex *per;
    g_autofree char *joined = pattern_replace(&per, "(?i)[ _]per[ _]| / ", title, "/");
    g_auto(GStrv) words = g_strsplit_set(joined, " ()[],_:*", -1);
    /* Alone or as a capital, "s" is a dimension. */
    for (char **word = words; *word; word++)
        if (unit_named(*word).ns > 0 && !g_str_equal(*word, "S") && !g_str_equal(title, "s"))
            return unit_named(*word);
    return (Unit){0};
}

Unit unit_of_name(const char *name) {
    static GRegex *form;
    g_autoptr(GMatchInfo) match = NULL;
    if (!pattern_matches(
            &form,
            "(?i)^(?!.*alloc\\w* rate).*(?|((?: |(?!.s\\)))[(\\[](?:in )?[^\\s()[\\d]+[)\\]])|"
            "(?<=[a-z,)])[_ ]((?:[num]|µ|μ)s|seconds)$|"
            "(?<![^ ]|\\d )([a-z]+(?:/| per )s(?:ec|econd)?|[fqrt]ps)$)",
            name, &match))
        return (Unit){0};
    g_autofree char *text = g_match_info_fetch(match, 1);
    return unit_in(text);
}

bool name_denies(const char *name, Unit unit) {
    static GRegex *other, *rate, *time;
    return pattern_matches(&other,
                           "(?i)[(\\[](?:[kmgt]i?b|(?-i:B)|bytes|%|count)(?:/\\w+)?[)\\]]|"
                           "\\b(?:memory|rss|usage|accuracy|perplexity|allocations|speed-?up)$",
                           name, NULL) ||
           (unit.rate ? pattern_matches(&time, "(?i)\\b(?:time|latency|duration)$", name, NULL)
                      : pattern_matches(&rate, "(?i)\\b(?:throughput|bandwidth)$", name, NULL));
}

bool parse_calls(const char *text, gint64 *calls) {
    Number number;
    const char *rest = g_ascii_isdigit(*text) ? read_number(text, false, &number) : NULL;
    if (!rest)
        return false;
    double count = number.value * read_multiple(&rest, 1000);
    if (*rest || count != floor(count) || count > 1e18)
        return false;
    *calls = (gint64)count;
    return true;
}

bool parse_rate(const char *text, bool google, Rates *rates) {
    const char *equals = strchr(text, '=');
    Number number;
    const char *unit = read_number(equals ? equals + 1 : text, false, &number);
    if (!unit)
        return false;
    unit += strspn(unit, " ");
    bool bytes = g_str_has_suffix(unit, "B/s") || g_str_has_prefix(text, "bytes_per_second=");
    bool flops = strcasestr(unit, "flop") || g_ascii_strncasecmp(text, "flops=", 6) == 0;
    bool items = g_str_has_suffix(unit, "items/s") || g_str_has_prefix(text, "items_per_second=");
    bool binary = google && (bytes || (items && !equals));
    double *rate = bytes ? &rates->bytes : flops ? &rates->flops : items ? &rates->items : NULL;
    if (!rate || strstr(unit, "/op") || (equals && !g_str_has_suffix(unit, "/s")))
        return false;
    *rate = number.value * read_multiple(&unit, binary ? 1024 : 1000);
    return true;
}
