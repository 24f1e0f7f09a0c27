/* One number a line, as ministat takes them. They are the samples of one benchmark. */
#include "log/formats/formats.h"

#define NAME "time"

static bool is_remark(const char *line) {
    return !*line || strchr("#`~", *line) || g_str_has_prefix(line, "//");
}

static bool parse_line(const char *line, size_t length, Number *number) {
    char text[64];
    *(char *)mempcpy(text, line, MIN(length, sizeof text - 1)) = '\0';
    *strchrnul(text, '#') = '\0';
    return parse_number(g_strchomp(g_strdelimit(text, "\t", ' ')), false, number);
}

bool is_number_list(const char *text) {
    size_t numbers = 0, others = 0;
    for (const char *line = text; *(line += strspn(line, " \t\n"));) {
        size_t length = strcspn(line, "\n");
        Number number;
        if ((g_ascii_isdigit(*line) || strchr("+-.", *line)) && parse_line(line, length, &number))
            numbers++;
        else if (!is_remark(line) && memchr(line, '"', length))
            return false;
        else
            others += !is_remark(line) && line[length - 1] != ':';
        line += length;
    }
    return numbers > others;
}

bool read_number_list(Draft *draft, char *text) {
    Reader *reader = draft->reader;
    Lines lines = {.rest = text};
    bool warned = false;
    for (char *line; (line = lines_next(&lines));) {
        reader->line = lines.number;
        if (!reader_check_length(reader, line))
            return false;
        g_strstrip(line);
        Number number;
        if (parse_line(line, strlen(line), &number)) {
            if (number.unit_ns == 0 && !warned)
                reader_warn(reader, "unit",
                            "the numbers have no unit, and are shown as nanoseconds");
            warned |= number.unit_ns == 0;
            Row row = {.name = NAME, .statistic = STATISTIC_NONE, .format = "one time a line"};
            row_set_time(&row, &number, 1);
            draft_add(draft, row);
            continue;
        }
        Heading heading = heading_of(line);
        if (heading.kind == HEADING_MARKER ||
            (reader->hints->sides && side_named(reader->hints, line)))
            draft_prose(draft, heading, line);
        else if (!is_remark(line) && (draft->rows->len || g_ascii_isdigit(*line)))
            reader_reject(reader, line, "it is not a number");
    }
    return true;
}
