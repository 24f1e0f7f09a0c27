/* A case's buffers: between guard pages, with marked slack around them, the inputs read-only.
 * On a device, each also has a copy there, with marked slack of its own. */
#ifndef WORKER_BUFFERS_H
#define WORKER_BUFFERS_H

#include "worker/protocol.h"

typedef enum {
    PLACE_FOR_TIMING,        /* at a random multiple of 64 bytes */
    PLACE_ON_ORDINARY_PAGES, /* likewise, but never asking for huge ones */
    PLACE_AT_START,          /* touching the guard page before */
    PLACE_AT_END,            /* touching the guard page after */
    PLACE_ANYWHERE,          /* at a random multiple of the element size */
} Placement;

typedef struct {
    const abba_buffer *declared;
    size_t bytes;
    char *host;                 /* an output on a device is only ever partly copied here */
    char *address;              /* what a version is given */
    char *mapping, *open_begin; /* [open_begin, open_end) of the mapping can be touched */
    char *open_end, *mapping_end;
    void *device_block;
} Buffer;

typedef struct {
    const abba_device *device; /* NULL: the CPU */
    int count;
    Buffer each[ABBA_MAX_BUFFERS];
} Buffers;

/* Makes the buffers and the seeded inputs, and gives the call their host addresses. Destroy them
 * even if this ends the job. */
bool buffers_create(Buffers *buffers, const abba_operator *op, abba_call *call,
                    const abba_device *device, Placement placement, uint64_t seed);
void buffers_destroy(Buffers *buffers);

/* Lets the inputs in the set, one bit each, be written on the host; or ends that, and copies them
 * to the device. */
void buffers_unlock(const Buffers *buffers, unsigned inputs);
bool buffers_lock(const Buffers *buffers, unsigned inputs);

/* Sets bytes of a buffer where a version will see them. */
bool buffers_set(const Buffers *buffers, int index, size_t offset, size_t bytes, int byte);
/* Brings bytes of an output to its host address. */
bool buffers_fetch(const Buffers *buffers, int index, size_t offset, size_t bytes);

/* Fails the job if slack was written, or, on a device and if asked, an input changed. */
bool buffers_intact(const Buffers *buffers, bool compare_inputs);

bool buffers_flush(const Buffers *buffers);

/* From now on, a fault in or next to any live buffer is explained before the process dies. */
void buffers_explain_faults(void);

/* Fills one input of the call, by the operator's own hook if it has one. */
void inputs_fill(const abba_operator *op, const abba_call *call, int buffer);
/* Fills a stretch of an input whose operator has no such hook. */
void inputs_fill_part(const abba_operator *op, const abba_call *call, int buffer, int64_t first,
                      int64_t count);

#endif
