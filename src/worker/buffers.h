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
    PLACE_ANYWHERE,          /* at a random multiple of the element size, or the alignment */
} Placement;

typedef struct {
    const abba_buffer *declared;
    size_t bytes;
    char *host;                 /* an output on a device is only ever partly copied here */
    char *address;              /* what a version is given */
    char *mapping, *open_begin; /* [open_begin, open_end) of the mapping can be touched */
    char *open_end, *mapping_end;
    void *device_block;
    char *original; /* of an in-place buffer: its values before any call */
} Buffer;

typedef struct {
    const abba_device *device; /* NULL: the CPU */
    int count;
    bool in_place, scratch; /* some buffer is */
    Buffer each[ABBA_MAX_BUFFERS];
} Buffers;

/* Makes the buffers and the seeded inputs, and gives the call their host addresses, or those of the
 * originals. Destroy them even if this ends the job. */
bool buffers_create(Buffers *buffers, const abba_operator *op, abba_call *call,
                    const abba_device *device, Placement placement, uint64_t seed);
void buffers_destroy(Buffers *buffers);

/* Lets the inputs in the set, one bit each, be written on the host; or ends that, and copies them
 * to the device. */
void buffers_unlock(const Buffers *buffers, unsigned inputs);
bool buffers_lock(const Buffers *buffers, unsigned inputs);

/* Gives each in-place buffer its original values. */
bool buffers_restore(const Buffers *buffers);

/* Sets bytes of a buffer where a version will see them. */
bool buffers_set(const Buffers *buffers, int index, size_t offset, size_t bytes, int byte);
/* Brings bytes of an output to its host address. */
bool buffers_fetch(const Buffers *buffers, int index, size_t offset, size_t bytes);

/* Fails the job if slack was written, or, on a device and if asked, an input changed. */
bool buffers_intact(const Buffers *buffers, bool compare_inputs);

bool buffers_flush(const Buffers *buffers);

/* From now on, a fault in or next to any live buffer is explained before the process dies. */
void buffers_explain_faults(void);

/* Zeroed memory, or NULL. It is mapped: to free so large a block would change how malloc treats the
 * kernel's. */
char *spare_map(size_t bytes);
void spare_unmap(void *memory, size_t bytes);

#endif
