/* Numbers, times and rates, as tables print them. */
#ifndef LOG_IMPORT_NUMBER_H
#define LOG_IMPORT_NUMBER_H

#include <glib.h>
#include <stdbool.h>

/* What a number shows of its decimal mark. In "1,234" and "1.234" the mark may group thousands,
 * the point above all in a sheet that parts its cells by semicolons. */
typedef enum {
    MARK_POINT = 1,
    MARK_COMMA = 2,
    MARK_LONE_POINT = 4,
    MARK_LONE_COMMA = 8,
    MARK_SHEET = 16
} Mark;

typedef struct {
    double value;
    double step;    /* of the last printed digit */
    double unit_ns; /* 0 if it has no unit of time */
    Mark mark;
} Number;

/* Things a second. What is unknown is 0. */
typedef struct {
    double items, bytes, flops;
} Rates;

/* Nanoseconds in a unit such as "us", "sec" or "ns/op"; 0 if it is no unit of time. */
double time_unit_ns(const char *unit);

typedef struct {
    double ns; /* the time that a figure of 1 stands for; 0 if unknown */
    bool rate; /* the time is the figure's inverse; for bytes and flops, that of a million */
    /* What a rate counts: "items", "bytes" or "flops". Or the unit itself, if its first letter
     * could be a multiple and abba cannot tell. */
    const char *counted;
} Unit;

/* Of "ms", "ns/iter", "ops/s", "GiB/s" or "TFLOPS". */
Unit unit_named(const char *text);
/* The first among the words of a title. */
Unit unit_in(const char *title);
/* The one that a row's name gives its figures, as "load (ms)" and "Requests/sec" do. */
Unit unit_of_name(const char *name);
/* Whether a row's name, such as "heap (MB)", shows that a unit meant for many rows is not its own.
 */
bool name_denies(const char *name, Unit unit);

/* Whether the whole text is a number, perhaps with a unit of time: "1,234.5", "12,5", "3e2 us",
 * "nan". `decimal_comma` settles what "1,234" means. */
bool parse_number(const char *text, bool decimal_comma, Number *number);

/* Whether the whole text is a count: "500", "1,000", "20M". */
bool parse_calls(const char *text, gint64 *calls);

/* Takes a rate such as "1.2GB/s", "30 MFlops/s" or "items_per_second=3M/s", if that is what the
 * text is. Google's harnesses count a K as 1024 in some of these; `google` says to follow them. */
bool parse_rate(const char *text, bool google, Rates *rates);

#endif
