/* Wording that the tables and the figures share. The caller frees each `char *`. */
#ifndef REPORT_WRITE_PHRASES_H
#define REPORT_WRITE_PHRASES_H

#include "judge/warnings.h"
#include "report/write/document.h"
#include "report/write/numbers.h"
#include "report/write/short_names.h"

/* Of Result, borrowed: by verdict, the greatest change first, otherwise as in the input. */
GPtrArray *ranked_results(const Comparison *comparison);

/* "timed", "failed" or "skipped" */
const char *phrase_outcome(Outcome outcome);

/* "1 slower, 3 same", from a count for each verdict */
char *phrase_counts(const guint *verdicts);

/* A change without its sign: "7.8%" */
Text phrase_size(double ratio);

/* "+2.4% [+1.9%, +2.9%]", or "+2.4% (no interval)" */
Text phrase_mean(double mean, double low, double high);

/* "1 slower, 3 same; geometric mean +2.4% [+1.9%, +2.9%]." */
char *phrase_tally(const Comparison *comparison);

/* The finding where the sides are not comparable, or hold no timings. */
const char *phrase_agreement(const Comparison *comparison);

/* "intended", "NOT INTENDED" or "harmless" */
const char *phrase_difference(const Difference *difference);

/* A setting's value, or "(not set)" for NULL. */
const char *phrase_value(const char *value);

/* The median that the baseline recorded, or NAN. */
double stored_ns(const Result *result);

/* A verdict that rests on an impossible figure says so. The set is from implausible_names(). */
Text phrase_verdict(const Result *result, GHashTable *implausible);

/* How the sides were compared, in a few sentences. */
char *phrase_method(const Comparison *comparison);

/* The finding in a line. `name` is what to call the first of the ranked results. */
char *phrase_headline(const Comparison *comparison, const Result *first, const char *name);

/* "5 runs a side", "10 to 40 rounds"; empty where there are no samples. */
Text phrase_samples(const Comparison *comparison);

/* Empty for paired rounds, whose pairing the test ignores, and for a single sample. */
Text phrase_p(const Comparison *comparison, const Result *result);

/* "main@v2", from the side's settings; NULL if it has neither a source nor a version. */
char *phrase_side(const Side *side);

/* The settings that both sides share and a reader needs: "avx2, 2 threads, seed 7"; or "". */
char *phrase_setup(const Side *before, const Side *after);
void list_setup(Document *document, const Side *before, const Side *after);

/* The rate that suits the benchmark: flops if it mostly computes, else bytes, else items. */
typedef struct {
    double per_second;
    const char *unit;
} Throughput;
Throughput throughput_of(const Summary *summary);
Text phrase_throughput(const Summary *summary);

/* Each side's largest error, as "6e-08 → 3.1e-05"; empty where neither is known to have any. */
Text phrase_errors(const Result *result);

/* Lists warnings, a limited number of each kind. */
void list_warnings(Document *document, const GPtrArray *warnings);

/* "Used 40 rows of the input; 2 could not be read." */
Text phrase_rows(guint used, guint unread);

#endif
