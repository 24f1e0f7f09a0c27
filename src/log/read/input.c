/* From a file's bytes to plain UTF-8 lines. */
#include "log/read/read.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 1 << 30, CHUNK_BYTES = 1 << 16 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool read_stream(FILE *stream, GString *bytes, const char *source, GError **error) {
    struct stat status;
    bool too_large = fstat(fileno(stream), &status) == 0 && status.st_size > MAX_FILE_BYTES;
    char chunk[CHUNK_BYTES];
    for (size_t count; !too_large && (count = fread(chunk, 1, sizeof chunk, stream));) {
        too_large = bytes->len + count > MAX_FILE_BYTES;
        if (!too_large)
            g_string_append_len(bytes, chunk, (gssize)count);
        if (memchr(chunk, '\0', count))
            break;
    }
    if (too_large)
        return fail(error, "%s: the file is over the limit of 1 GiB", source);
    return !ferror(stream) || fail(error, "cannot read %s: %s", source, g_strerror(errno));
}

GString *input_load(const char *path, const char *source, GError **error) {
    FILE *stream = g_str_equal(path, "-") ? stdin : fopen(path, "rb");
    if (!stream) {
        fail(error, "cannot read %s: %s", source, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) bytes = g_string_new(NULL);
    bool complete = read_stream(stream, bytes, source, error);
    if (stream != stdin)
        fclose(stream);
    return complete ? g_steal_pointer(&bytes) : NULL;
}

static bool check_encoding(Reader *reader, const GString *bytes) {
    const char *bad = NULL;
    if (g_utf8_validate_len(bytes->str, bytes->len, &bad))
        return true;
    for (const char *at = bytes->str; at < bad; at++)
        reader->line += *at == '\n';
    const char *hint = "a binary file, or text in another encoding: save it as UTF-8";
    if (g_str_has_prefix(bytes->str, "\xff\xfe") || g_str_has_prefix(bytes->str, "\xfe\xff"))
        hint = "it looks like UTF-16: `iconv -f UTF-16 -t UTF-8` converts it";
    return reader_fail(reader, "byte %td (0x%02x) is not UTF-8 text; %s", bad - bytes->str + 1,
                       (guchar)*bad, hint);
}

/* The length of the terminal's control sequence here, or 0. */
static size_t colour_length(const char *text) {
    if (text[0] != '\033')
        return 0;
    if (text[1] == '(' && text[2] == 'B')
        return 3;
    if (text[1] != '[')
        return 0;
    size_t length = 2 + strspn(text + 2, "0123456789;:?");
    return g_ascii_isalpha(text[length]) ? length + 1 : 0;
}

/* What CI services put before each line. Google Benchmark's own date fills its line, and stays. */
static size_t stamp_length(const char *line) {
    static GRegex *stamp;
    if (!stamp)
        stamp =
            g_regex_new("^(?:[^\\t]++\\t[^\\t]++\\t(?:" BYTE_ORDER_MARK ")?(?=\\d{4}-))?"
                        "(?:\\[(?:\\d{4}.\\d\\d.\\d\\d[T ])?\\d\\d:\\d\\d:\\d\\d[\\d.,Z+:-]*\\]:?"
                        "|\\[ *\\d+\\.\\d+\\](?= )|#\\d+ \\d+\\.\\d+(?= )"
                        "|\\d{4}.\\d\\d.\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d[\\d.,Z+:-]*+(?=[ \\t])"
                        "|\\d\\d:\\d\\d:\\d\\d[\\d.]*+(?=[ \\t]))[ \\t]?",
                        G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    size_t length = strnlen(line, 256);
    const char *end = memchr(line, '\n', length);
    length = end ? (size_t)(end - line) : length;
    if (!g_ascii_isdigit(*line) && *line != '[' && *line != '#' &&
        (*line == '\t' || !memchr(line, '\t', length)))
        return 0;
    g_autoptr(GMatchInfo) match = NULL;
    int matched = 0;
    if (memchr(line, ':', length) || *line == '[' || *line == '#')
        if (g_regex_match_full(stamp, line, (gssize)length, 0, 0, &match, NULL))
            g_match_info_fetch_pos(match, 0, NULL, &matched);
    return (size_t)matched;
}

static void remove_controls(GString *text) {
    char *to = text->str;
    for (const char *from = text->str; *from;) {
        size_t plain = strcspn(from, "\r\033\xef");
        memmove(to, from, plain);
        to += plain;
        from += plain;
        size_t dropped = strncmp(from, BYTE_ORDER_MARK, 3) == 0 ? 3 : colour_length(from);
        if (*from == '\r') {
            from += strspn(from, "\r");
            if (*from != '\n')
                *to++ = '\n';
        } else if (dropped) {
            from += dropped;
        } else if (*from) {
            *to++ = *from++;
        }
    }
    g_string_truncate(text, (gsize)(to - text->str));
}

static void remove_prefixes(GString *text) {
    char *to = text->str;
    for (const char *from = text->str; *from;) {
        from += stamp_length(from);
        while (*from == '>' && strchr(" >\n", from[1]))
            from += 1 + (from[1] == ' ');
        const char *end = strchrnul(from, '\n');
        size_t length = (size_t)(end - from) + (*end != '\0');
        memmove(to, from, length);
        to += length;
        from += length;
    }
    g_string_truncate(text, (gsize)(to - text->str));
}

bool input_clean(Reader *reader, GString *bytes) {
    reader->line = 1;
    if (!check_encoding(reader, bytes))
        return false;
    remove_controls(bytes);
    remove_prefixes(bytes);
    return bytes->str[strspn(bytes->str, " \t\n")] || reader_fail(reader, "the file is empty");
}
