/* A foreign log while it is being read. What a row means can depend on rows that come later (is
 * it an aggregate? which side is it on?), so the readers only collect, and draft_finish decides. */
#ifndef LOG_IMPORT_DRAFT_H
#define LOG_IMPORT_DRAFT_H

#include "log/import/heading.h"
#include "log/import/number.h"
#include "log/reader.h"

typedef enum {
    STATISTIC_UNSTATED, /* a sample, unless its name says otherwise */
    STATISTIC_NONE,     /* a sample */
    STATISTIC_MEAN,
    STATISTIC_MEDIAN,
    STATISTIC_STDDEV,
    STATISTIC_OTHER,
} Statistic;

Statistic statistic_named(const char *name);

/* A log's rows of the first tier that it has are used; the others restate or annotate them. */
typedef enum { TIER_PLAIN, TIER_COMMENTED, TIER_COMPARISON } Tier;

/* Where a case is measured in several of these ways, the first is used. */
typedef enum {
    CLOCK_WALL,
    CLOCK_MEDIAN,
    CLOCK_UNNAMED,
    CLOCK_CPU,
    CLOCK_EXTREME,
    CLOCK_RATE
} Clock;

/* Zero is the default of every field. */
typedef struct {
    const char *name;
    const char *package; /* tells equal names apart */
    const char *message; /* why it failed or was skipped */
    const char *format;  /* what it was read as, for the report; by default the draft's */
    const char *measure; /* JMH's mode, or what a rate counts: only equal ones compare */
    double ns, resolution_ns;
    double spread;     /* printed beside the time, as a share of it */
    double confidence; /* the level, if the spread is half an interval and not a deviation */
    Clock clock;
    guint command; /* which of hyperfine's it is, from 1 */
    Rates rates;
    gint64 calls;
    gint64 runs; /* how many an aggregate or a spread stands for */
    guint line, block;
    guint table; /* the draft's count, if its table is not to be pooled with another */
    Outcome outcome;
    Statistic statistic;
    Tier tier;
    Role role;    /* from its column, or its sign in a diff */
    bool partial; /* it lacks a column: believed only if its neighbours do too */
    Mark mark;
    bool bare; /* no unit has been found for it yet */
    bool dropped;
} Row;

/* Rows with no prose between them. */
typedef struct {
    Heading heading; /* the one with most authority since the previous block */
    Role hint;       /* from a command */
    const char *text, *command;
    const char *title; /* what tells it from other tables of its side */
    bool subtitled;    /* a title stands between it and its side's label */

    guint distance; /* lines of prose below its label */
    guint line;
    guint first_row, end_row;
    Role role; /* the side that it is given */
} Block;

typedef struct {
    const char *key, *value;
    guint line;
    guint row; /* the next one after it */
    Role role; /* of the last marker above it */
} Note;

typedef struct {
    Reader *reader;
    GStringChunk *strings;
    GArray *rows, *blocks, *notes;
    GHashTable *values;     /* each key's latest */
    Block pending;          /* the prose since the last row */
    Role marked;            /* by the last marker */
    const char *package;    /* of the rows that follow */
    guint unpackaged;       /* the first row that Go's closing `ok` line has not yet covered */
    const char *above_line; /* the last line that was not blank or a rule */
    const char *above[2];   /* the last two titles since a row or a label; or else the last prose */
    const char *section, *label, *subtitle; /* the parts of the next block's title */
    Role leading;                           /* the side whose label came first */
    bool titled, fenced;   /* `above` holds titles; the lines are inside a code fence */
    guint commands;        /* how many the current output of hyperfine has had */
    bool strays;           /* some rows are only a time with a word or two */
    guint unnamed;         /* how many results in a row have had no name */
    GHashTable *estimates; /* the names that criterion has given */
    bool comma;            /* the text's times show its commas to be decimal */
    bool ambiguous;        /* a loose reading would be a guess */
    guint tables;          /* how many headers have come, leaving out those of a rerun */
    bool parted;           /* prose other than a command has come since the last row */
    bool rerun;            /* a line such as "Run 2:" has come since the last */
    const char *format;    /* of the rows that follow */
    GPtrArray *left_out;   /* the first few tables that were passed over */
    GPtrArray *neighbours; /* pairs of titles of columns that could be the sides */
    const char *timed;     /* the first line of prose that holds a time */
    guint timed_line;
    char *cause; /* the best explanation so far, should nothing be readable */
} Draft;

void draft_init(Draft *draft, Reader *reader);
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

/* A copy that lasts as long as the draft; equal texts give the same pointer. */
const char *draft_intern(Draft *draft, const char *text);
/* Such a copy of two texts, with a comma between them. Either may be NULL, and so may the result.
 */
const char *draft_join(Draft *draft, const char *first, const char *second);
/* Adds a row at the reader's line, copying its strings. */
void draft_add(Draft *draft, Row row);
/* Adds a configuration key for the rows that follow. */
void draft_set(Draft *draft, const char *key, const char *value);
/* Takes a line that is neither a row nor a setting. */
void draft_prose(Draft *draft, Heading heading, const char *line);

/* Takes a header, below which rows form a new table. */
void draft_table(Draft *draft, bool paired);
/* Notes for the report that something was passed over. */
void draft_leave(Draft *draft, const char *what);
/* Gives a unit to the rows above that lack one. */
void draft_give_unit(Draft *draft, Unit unit);

/* Whether a key is expected to change between the runs of one side. */
bool is_passing_key(const char *key);

static inline Row *draft_row(const Draft *draft, guint index) {
    return &g_array_index(draft->rows, Row, index);
}

static inline Block *draft_block(const Draft *draft, guint index) {
    return &g_array_index(draft->blocks, Block, index);
}

/* Sets a row's time, in the number's own unit if it has one. */
void row_set_time(Row *row, const Number *number, double unit_ns);

/* Sets its time and spread from a figure such as "1.2 ms ± 3%" or "20 MB/s", in `unit` unless it
 * has its own. Returns why it cannot, or NULL. */
const char *row_set_figure(Row *row, const char *text, Unit unit, bool decimal_comma);

/* Fills in the reader's record. */
void draft_finish(Draft *draft);

/* Two of its steps. The first settles each unstated statistic, and removes its suffix from the
 * name. The second gives each row a role or drops it, and returns whether there are two sides. */
void find_aggregates(Draft *draft);
bool assign_sides(Draft *draft);

#endif
