/* Numbers, times and rates, as tables print them. */
#ifndef LOG_IMPORT_NUMBER_H
#define LOG_IMPORT_NUMBER_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double value;
    double step;    /* of the last printed digit */
    double unit_ns; /* 0 if it has no unit of time */
    bool doubtful;  /* its one comma was taken to group thousands, but could be a decimal mark */
} Number;

/* Things a second. What is unknown is 0. */
typedef struct {
    double items, bytes, flops;
} Rates;

/* Nanoseconds in a unit such as "us", "sec" or "ns/op"; 0 if it is no unit of time. */
double time_unit_ns(const char *unit);

/* Whether the whole text is a number, perhaps with a unit of time: "1,234.5", "12,5", "3e2 us",
 * "nan". `decimal_comma` settles what "1,234" means. */
bool parse_number(const char *text, bool decimal_comma, Number *number);

/* Whether the whole text is a count: "500", "1,000", "20M". */
bool parse_calls(const char *text, gint64 *calls);

/* Takes a rate such as "1.2GB/s", "30 MFlops/s" or "items_per_second=3M/s", if that is what the
 * text is. Google's harnesses count a K as 1024 in some of these; `google` says to follow them. */
bool parse_rate(const char *text, bool google, Rates *rates);

#endif
