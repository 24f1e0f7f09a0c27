/* What a side's modules hold, as a worker reports it. The tool never loads a module itself. */
#ifndef SIDE_CATALOG_H
#define SIDE_CATALOG_H

#include "log/record.h"
#include "worker/protocol.h"

typedef struct {
    const char *name, *parameters, *summary;
} CatalogOperator;

typedef struct {
    const char *op, *name, *device;
    const char *isa; /* empty: it runs anywhere */
    const char *summary;
    unsigned flags;
    bool current;
} CatalogVersion;

/* Every string points into `text`. */
typedef struct {
    char *text;
    GArray *facts;           /* of Setting: how it was built, and what its device is */
    GArray *operators;       /* of CatalogOperator */
    GArray *versions;        /* of CatalogVersion */
    GPtrArray *isas;         /* the names that abba knows */
    GPtrArray *isas_here;    /* those that this CPU has, narrowest first */
    const char *absent;      /* why the device cannot be used, or NULL */
    const char *llvm_openmp; /* the file of LLVM's OpenMP runtime if it links that, or NULL */
} Catalog;

Catalog *catalog_load(const JobSide *side, const char *device, double timeout, GError **error);
void catalog_free(Catalog *catalog);

#endif
