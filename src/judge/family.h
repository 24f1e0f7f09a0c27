/* A family is one benchmark at several sizes, as its names show. */
#ifndef JUDGE_FAMILY_H
#define JUDGE_FAMILY_H

#include "judge/summary.h"

/* 100_000. Without a key or a telling 0, such groups are several numbers, as in f_10_499_499. */
#define GROUPED_DIGITS "(?:(?<=[=:])|(?=[\\d_]*_0\\d\\d))[1-9]\\d{0,2}(?:_\\d{3})++(?!\\d)"
#define SIZE_UNIT "(?: [kKMGT]?i?B|[kKMGT]?i?B?)"

/* A number that is a whole part of a name, such as the 4K of copy/4K or the 64 of n=64. */
#define SIZE_PATTERN "(?<=[/=:_^])(?:" GROUPED_DIGITS "|\\d[\\d.]*+)" SIZE_UNIT "(?=$|[/_ -])"

/* Its value, with K for 1024. */
double size_of(const char *number);

typedef struct {
    const Summary *summary;
    guint side;
    double size;
    char label[24]; /* the size as the name writes it */
} Member;

typedef struct {
    char *name;      /* with N for the size */
    GArray *members; /* of Member, by size */
} SizeFamily;

/* Of SizeFamily, each with two sizes or more, in the log's order; they borrow from an overview's
 * sides. Where several numbers in a name vary, the size is the one that gets largest. Those that
 * move in step with it go with it, and the others tell families apart. The caller frees it. */
GPtrArray *find_families(const GPtrArray *sides);

#endif
