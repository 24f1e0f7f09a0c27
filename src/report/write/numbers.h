/* Numbers as people read them. A number that is not finite gives an empty text. */
#ifndef REPORT_WRITE_NUMBERS_H
#define REPORT_WRITE_NUMBERS_H

#include <glib.h>

/* Returned by value, so nothing is freed: `format_time(ns).text` lasts to the end of its
 * statement. */
typedef struct {
    char text[128];
} Text;

Text format_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

Text format_time(double ns);                   /* 50.75 ms */
Text format_bytes(double bytes);               /* 1.720 MB */
Text format_change(double ratio);              /* -7.8%, +135.0%, -99.973% */
Text format_tic(double ratio);                 /* the same on an axis: -50%, 0, +300% */
Text format_interval(double low, double high); /* [-8.3%, -7.3%] */
Text format_estimate(double ratio, double low, double high); /* -7.8% [-8.3%, -7.3%] */
Text format_percent(double fraction);                        /* 0.30% */
Text format_error(double error);                             /* 1.2e-07, 0 */
Text format_p(double p);                                     /* 0.008, <0.001 */
Text format_rate(double rate, const char *unit);             /* 12.3 GB/s, for the unit "B" */
Text format_count(double count, const char *noun);           /* 1 round, 5 rounds */

#endif
