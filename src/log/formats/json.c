#include "log/formats/json.h"

#include "log/import/words.h"

#define BLANKS " \t\n"
#define RESULT_KEYS " benchmarks results "
enum { MAX_DEPTH = 64, CHUNK_BYTES = 1024 };

typedef struct {
    Draft *draft;
    char *at;
    const char *counted, *line_start; /* the reader's line is right up to `counted` */
    const char *fault;
    bool recognised; /* it has a member that a benchmark log has */
    bool too_deep;
} Stream;

static void count_lines(Stream *stream) {
    for (const char *newline;
         (newline = memchr(stream->counted, '\n', (size_t)(stream->at - stream->counted)));) {
        stream->draft->reader->line++;
        stream->counted = stream->line_start = newline + 1;
    }
    stream->counted = stream->at;
}

static bool accept_mark(Stream *stream, char mark) {
    stream->at += strspn(stream->at, BLANKS);
    bool found = *stream->at == mark;
    stream->at += found;
    return found;
}

static bool expect_mark(Stream *stream, char mark, const char *fault) {
    if (accept_mark(stream, mark))
        return true;
    stream->fault = fault;
    return false;
}

/* Parses one value, which may be JSON's null. The caller releases it. */
static bool parse_value(Stream *stream, json_tokener *tokener, json_object **value) {
    stream->at += strspn(stream->at, BLANKS);
    count_lines(stream);
    json_tokener_reset(tokener);
    enum json_tokener_error status = json_tokener_continue;
    while (status == json_tokener_continue && *stream->at) {
        /* Measuring all the rest for each value would take quadratic time. */
        size_t length = strnlen(stream->at, CHUNK_BYTES);
        *value = json_tokener_parse_ex(tokener, stream->at, (int)length);
        status = json_tokener_get_error(tokener);
        stream->at += json_tokener_get_parse_end(tokener);
    }
    stream->too_deep = status == json_tokener_error_depth;
    if (status != json_tokener_success)
        stream->fault = json_tokener_error_desc(status);
    return status == json_tokener_success;
}

static void take_result(Stream *stream, json_object *result) {
    static JsonResultReader *const readers[] = {read_nvbench_result, read_pytest_result,
                                                read_hyperfine_result, read_gbench_result};
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        if (readers[i](stream->draft, result)) {
            stream->recognised = true;
            return;
        }
    }
    if (stream->recognised)
        reader_reject(stream->draft->reader, json_object_to_json_string(result),
                      "it is not a result of a known JSON format");
}

/* json-c counts the innermost value as a level too. */
static json_tokener *tokener_below(int levels) {
    return json_tokener_new_ex(MAX_DEPTH + 1 - levels);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* Reads the rest of an array that is this many levels down. */
static bool read_results(Stream *stream, int level) {
    g_autoptr(json_tokener) tokener = tokener_below(level);
    do {
        if (accept_mark(stream, ']'))
            return true;
        g_autoptr(json_object) result = NULL;
        if (!parse_value(stream, tokener, &result))
            return false;
        take_result(stream, result);
    } while (accept_mark(stream, ','));
    return expect_mark(stream, ']', "expected ',' or ']'");
}

static bool read_member(Stream *stream, json_tokener *tokener) {
    g_autoptr(json_object) name = NULL, value = NULL;
    if (!parse_value(stream, tokener, &name) || !expect_mark(stream, ':', "expected ':'"))
        return false;
    const char *key = name ? json_object_get_string(name) : "";
    stream->recognised |= word_in(key, " benchmarks context machine_info ");
    if (word_in(key, RESULT_KEYS) && accept_mark(stream, '['))
        return read_results(stream, 2);
    if (!parse_value(stream, tokener, &value))
        return false;
    if (g_str_equal(key, "context"))
        read_gbench_machine(stream->draft, value);
    else if (g_str_equal(key, "machine_info"))
        read_pytest_machine(stream->draft, value);
    else if (g_str_equal(key, "devices"))
        read_nvbench_machine(stream->draft, value);
    else if (g_str_equal(key, "commit_info"))
        set_scalar(stream->draft, "commit", member(value, "id"));
    return true;
}

static bool read_document(Stream *stream) {
    if (accept_mark(stream, '['))
        return read_results(stream, 1);
    g_autoptr(json_tokener) tokener = tokener_below(1);
    accept_mark(stream, '{');
    do {
        if (accept_mark(stream, '}'))
            return true;
        if (!read_member(stream, tokener))
            return false;
    } while (accept_mark(stream, ','));
    return expect_mark(stream, '}', "expected ',' or '}'");
}

bool opens_json(const char *text) {
    text += strspn(text, " \t");
    if (*text != '{' && *text != '[')
        return false;
    char next = text[1 + strspn(text + 1, BLANKS)];
    return !next || strchr(*text == '{' ? "\"'}" : "{[]", next);
}

static char *describe_fault(const Stream *stream, const char *start) {
    const Reader *reader = stream->draft->reader;
    g_autofree char *place = g_strdup_printf("%s:%u:%td", reader->source, reader->line,
                                             stream->at - stream->line_start + 1);
    if (stream->too_deep)
        return g_strdup_printf("%s: JSON is nested over the limit of %d deep", place, MAX_DEPTH);
    if (!stream->at[strspn(stream->at, BLANKS)])
        return g_strdup_printf("%s: the JSON is truncated: the file ends inside it", place);
    if (start[strspn(start, BLANKS "[{")] == '\'')
        return g_strdup_printf("%s: this is a Python dictionary as printed, not JSON; from MXNet's "
                               "opperf, use --output-format md",
                               place);
    return g_strdup_printf("%s: malformed JSON: %s", place, stream->fault);
}

bool read_json(Draft *draft, Lines *lines) {
    Reader *reader = draft->reader;
    const char *start = lines->rest;
    Stream stream = {.draft = draft, .at = lines->rest, .counted = start, .line_start = start};
    guint first_line = reader->line = lines->number + 1;
    draft->commands = 0;
    bool whole = read_document(&stream);
    count_lines(&stream);
    g_autofree char *cause =
        whole ? g_strdup_printf("%s:%u: this JSON holds no results of Google Benchmark, nvbench, "
                                "hyperfine or pytest-benchmark",
                                reader->source, first_line)
              : describe_fault(&stream, start);
    if (!whole && (stream.recognised || stream.too_deep))
        return fail(reader->error, "%s", cause);
    if (!draft->cause)
        draft->cause = g_steal_pointer(&cause);
    /* json-c may stop inside a character. */
    while ((*stream.at & 0xc0) == 0x80)
        stream.at++;
    lines->rest = stream.at;
    lines->number = reader->line - 1;
    return true;
}

void unwrap_go_json(char *text) {
    char *to = text;
    for (char *line = text, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        end += *end != '\0';
        g_autofree char *copy = g_strndup(line, (gsize)(end - line));
        g_autoptr(json_object) event = *copy == '{' ? json_tokener_parse(copy) : NULL;
        const char *output = !has_member(event, "Action") ? copy : json_object_get_string(member(event, "Output")) ?: "";
        if (strlen(output) <= (size_t)(end - line) && g_utf8_validate(output, -1, NULL))
            to = mempcpy(to, output, strlen(output));
    }
    *to = '\0';
}
