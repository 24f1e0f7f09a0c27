/* From addresses in files to the functions and lines that they are in. It owns every Site. */
#ifndef MEASURE_EXPLAIN_SYMBOLS_H
#define MEASURE_EXPLAIN_SYMBOLS_H

#include "judge/explain/profile.h"

typedef struct Symbols Symbols;
typedef struct Object Object;

Symbols *symbols_new(void);
void symbols_free(Symbols *symbols);

/* Holds the file open, so the path need not last. One that cannot be read gives an object too. */
Object *symbols_open(Symbols *symbols, const char *path, bool is_program);
const Site *symbols_site(Symbols *symbols, Object *object, guint64 address);
/* A site that stands for time which has no address. */
const Site *symbols_placeholder(Symbols *symbols, const char *name);

/* Gives the sites so far the names that their source has, which both sides share. */
void symbols_tidy(Symbols *symbols);

#endif
