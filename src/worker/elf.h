/* A shared object's bytes, and the few edits that make a copy of one private. */
#ifndef WORKER_ELF_H
#define WORKER_ELF_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *bytes;
    size_t size;
} Image;

/* Maps an open file, which edits reach if it is `writable`. Fails unless it is native ELF. */
bool image_map(Image *image, int file, bool writable);
void image_unmap(Image *image);

/* The index-th name under a dynamic tag (DT_NEEDED, DT_SONAME), in place; NULL past the last. */
char *image_name(const Image *image, long tag, int index);

/* g++ marks the statics of inline functions and templates as one to a process, across all modules.
 * This makes them ordinary weak symbols. */
void image_weaken_unique(const Image *image);

#endif
