#include "worker/data_file.h"

#include "worker/answer.h"
#include "worker/types.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NPY_MAGIC "\x93NUMPY"

enum { HEAD_BYTES = 1 << 14, READ_BYTES = 1 << 26 };

typedef struct {
    const char *path;
    int descriptor;
    int64_t bytes;
    size_t head_bytes;
    char head[HEAD_BYTES + 1];
} File;

/* Without blocking, in case it is a pipe. */
static bool open_file(File *file, const char *path) {
    struct stat status;
    *file = (File){.path = path, .descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return answer_fail("cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return answer_fail("%s is not a regular file", path);
    ssize_t got = read(file->descriptor, file->head, HEAD_BYTES);
    file->bytes = status.st_size;
    file->head_bytes = got > 0 ? (size_t)got : 0;
    return got >= 0 || answer_fail("cannot read %s: %s", path, strerror(errno));
}

static bool close_file(const File *file, bool outcome) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    return outcome;
}

static bool ends_in(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

/* Numbers in binary are all but never this many printable bytes. UTF-16 has a zero after each. */
static bool is_text(const File *file) {
    const char *head = file->head;
    bool wide = strncmp(head, "\xff\xfe", 2) == 0;
    size_t digits = 0;
    for (size_t i = wide                                    ? 2
                    : strncmp(head, "\xef\xbb\xbf", 3) == 0 ? 3
                                                            : 0;
         i < file->head_bytes; i += 1 + wide) {
        unsigned char c = (unsigned char)head[i];
        if ((!isprint(c) && !isspace(c)) || (wide && head[i + 1]))
            return false;
        digits += isdigit(c) != 0;
    }
    return digits && file->head_bytes >= 8;
}

static bool read_raw_shape(const File *file, const abba_buffer *declared, DataShape *shape) {
    int64_t size = (int64_t)element_size(declared);
    const char *name = types[declared->type].name;
    bool numbers = types[declared->type].part_size > 1;
    if (size > 1 && strncmp(file->head, NPY_MAGIC, strlen(NPY_MAGIC)) == 0)
        return answer_fail("%s is in NumPy's format, so its name must end in .npy", file->path);
    if (ends_in(file->path, ".npz"))
        return answer_fail("%s is an archive; save one array with numpy.save", file->path);
    if (numbers && is_text(file))
        return answer_fail("%s is text, but '%s' takes binary %s values, raw or in a .npy file",
                           file->path, declared->name, name);
    shape->elements = file->bytes / size;
    return file->bytes % size == 0 ||
           answer_fail("%s has %" PRId64 " bytes, which is no whole number of the %" PRId64
                       "-byte %s values of '%s'",
                       file->path, file->bytes, size, name, declared->name);
}

/* The header is a Python dictionary. Gives what follows a key and its colon, or "". */
static const char *entry(const char *header, const char *key) {
    for (const char *at = header; (at = strstr(at + 1, key));) {
        const char *after = at + strlen(key);
        if ((at[-1] == '\'' || at[-1] == '"') && *after == at[-1] &&
            after[1 + strspn(after + 1, " ")] == ':')
            return after + 1 + strspn(after + 1, " :");
    }
    return "";
}

static bool read_axes(const char *text, DataShape *shape) {
    shape->elements = 1;
    if (*text++ != '(')
        return false;
    while (isdigit((unsigned char)*(text += strspn(text, " ,L"))) &&
           shape->axis_count < MOST_AXES) {
        char *end = NULL;
        shape->axes[shape->axis_count] = strtoll(text, &end, 10);
        shape->elements = abba_times(shape->elements, shape->axes[shape->axis_count++]);
        text = end;
    }
    return *text == ')' && shape->elements >= 0;
}

/* A record may have any type of its size. One byte has no order, whatever the writer says. */
static bool check_code(const File *file, const abba_buffer *declared, const char *text) {
    const Type *type = &types[declared->type];
    char code[16] = "", word[sizeof code + 2], known[NAME_SIZE];
    if (!type->numpy)
        return true;
    sscanf(text, "%*1['\"]%15[^'\"]", code);
    if (*code && strcmp(code + 2, "1") == 0)
        *code = '|';
    snprintf(word, sizeof word, " %s ", code);
    snprintf(known, sizeof known, " %s ", type->numpy);
    return strstr(known, word) ||
           answer_fail("%s holds values of type '%s', but '%s' takes %s, which is '%.*s'",
                       file->path, *code ? code : "structured", declared->name, type->name,
                       (int)strcspn(type->numpy, " "), type->numpy);
}

static bool read_npy_shape(File *file, const abba_buffer *declared, DataShape *shape) {
    const unsigned char *head = (unsigned char *)file->head;
    if (strncmp(file->head, NPY_MAGIC, strlen(NPY_MAGIC)) != 0 || head[6] < 1 || head[6] > 3)
        return answer_fail("%s is no .npy file of version 1, 2 or 3", file->path);
    size_t start = head[6] == 1 ? 10 : 12, end = start;
    for (size_t i = 8; i < start; i++)
        end += (size_t)head[i] << 8 * (i - 8);
    if (end > file->head_bytes)
        return answer_fail("%s has a .npy header that is cut short, or over 16 KiB", file->path);
    file->head[end] = '\0';
    const char *header = file->head + start, *code = entry(header, "descr");
    const char *order = entry(header, "fortran_order");
    if (!*code || (*order != 'T' && *order != 'F') || !read_axes(entry(header, "shape"), shape))
        return answer_fail("%s has a .npy header that cannot be read", file->path);
    if (*order == 'T' && shape->axis_count > 1)
        return answer_fail("%s is in Fortran order; save numpy.ascontiguousarray of it",
                           file->path);
    int64_t wanted = abba_times(shape->elements, (int64_t)element_size(declared));
    return check_code(file, declared, code) &&
           (file->bytes - (int64_t)end == wanted ||
            answer_fail("%s has %" PRId64 " bytes of data, but its %" PRId64
                        " elements would take %" PRId64 " in '%s'",
                        file->path, file->bytes - (int64_t)end, shape->elements, wanted,
                        declared->name));
}

static bool read_shape(File *file, const abba_buffer *declared, DataShape *shape) {
    *shape = (DataShape){0};
    if (!file->bytes)
        return answer_fail("%s is empty", file->path);
    return ends_in(file->path, ".npy") ? read_npy_shape(file, declared, shape)
                                       : read_raw_shape(file, declared, shape);
}

/* In either format, the values are the end of the file. */
static bool read_values(const File *file, char *values, int64_t bytes) {
    for (int64_t done = 0, got = 0; done < bytes; done += got) {
        got = pread(file->descriptor, values + done,
                    (size_t)(bytes - done < READ_BYTES ? bytes - done : READ_BYTES),
                    file->bytes - bytes + done);
        if (got <= 0)
            return answer_fail("cannot read %s: %s", file->path,
                               got ? strerror(errno) : "it has shrunk");
        exchange->heartbeat++;
    }
    return true;
}

static bool check_bools(const char *path, const uint8_t *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        if (values[i] > 1)
            return answer_fail("%s has %d at element %" PRId64 ", but a bool is 0 or 1", path,
                               values[i], i);
    return true;
}

bool data_file_exists(const char *path) {
    File file;
    return close_file(&file, open_file(&file, path));
}

bool data_file_shape(const char *path, const abba_buffer *declared, DataShape *shape) {
    File file;
    return close_file(&file, open_file(&file, path) && read_shape(&file, declared, shape));
}

bool data_file_read(const char *path, const abba_buffer *declared, int64_t elements, void *values) {
    File file;
    DataShape shape;
    return close_file(
        &file, open_file(&file, path) && read_shape(&file, declared, &shape) &&
                   (shape.elements == elements || answer_fail("%s has changed its size", path)) &&
                   read_values(&file, values, elements * (int64_t)element_size(declared)) &&
                   (declared->type != ABBA_BOOL || check_bools(path, values, elements)));
}
