/* What a line of prose says about the table below it. */
#ifndef LOG_IMPORT_HEADING_H
#define LOG_IMPORT_HEADING_H

#include "log/log.h"

typedef enum { ROLE_NONE, ROLE_BEFORE, ROLE_AFTER, ROLE_BOTH } Role;

static inline Role opposite(Role role) {
    return role == ROLE_BEFORE ? ROLE_AFTER : ROLE_BEFORE;
}

/* In rising order of authority. */
typedef enum {
    HEADING_REPEAT,  /* "Run 2:" */
    HEADING_PROSE,   /* anything else */
    HEADING_COMMAND, /* "$ ./bench-old": its role is only a hint */
    HEADING_TITLE,   /* "With AVX2:" or "vs", which name no side */
    HEADING_MENTION, /* "Here is what I get on master:" */
    HEADING_MARKER,  /* "Before:" */
} HeadingKind;

typedef struct {
    HeadingKind kind;
    Role role;
} Heading;

Heading heading_of(const char *line);

/* The side that one word names. */
Role role_of_word(const char *word);
/* The side that some words name: none if they name both, as in "before and after". */
Role role_of_text(const char *text);
/* The same, unless the user has given the sides' titles: then only those name a side. */
Role side_named(const LogHints *hints, const char *text);
/* Whether a title names a release or a commit, and a label the main branch, which may be newer. */
bool may_be_older(const char *title, const char *label);
/* A text's plain words, without those that name a side or a unit. The caller frees it. */
char *subject_of(const LogHints *hints, const char *text);

#endif
