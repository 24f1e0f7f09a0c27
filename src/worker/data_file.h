/* An input's values in a file: NumPy's .npy if its name ends so, and otherwise as they lie in
 * memory. Each function fails the job with what is wrong with the file. */
#ifndef WORKER_DATA_FILE_H
#define WORKER_DATA_FILE_H

#include "worker/protocol.h"

enum { MOST_AXES = 32 };

typedef struct {
    int64_t elements;
    int axis_count; /* 0 for a raw file */
    int64_t axes[MOST_AXES];
} DataShape;

/* That it is a regular file, and can be read. */
bool data_file_exists(const char *path);

bool data_file_shape(const char *path, const abba_buffer *declared, DataShape *shape);
bool data_file_read(const char *path, const abba_buffer *declared, int64_t elements, void *values);

#endif
