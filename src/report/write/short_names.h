/* Shortens long names, and keeps them distinct. */
#ifndef REPORT_WRITE_SHORT_NAMES_H
#define REPORT_WRITE_SHORT_NAMES_H

#include <glib.h>

typedef struct {
    GPtrArray *names; /* literal text, one for each name given, in order */
    char *legend;     /* the pattern that restores them, or NULL if none is needed */
} ShortNames;

/* Names longer than `most` lose the keys of their `key=value` parts. Failing that, if one is longer
 * than `wish`, all lose what they all begin and end with. One still too long loses its middle. */
ShortNames shorten_names(const char *const *names, guint count, glong wish, glong most);
/* The same for structures, each of which has its name at this offset. */
ShortNames shorten_items(const GPtrArray *items, size_t name_offset, glong wish, glong most);

void short_names_clear(ShortNames *names);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShortNames, short_names_clear)

#endif
