/* Preloaded into a user's build. It appends to the file $ABBA_READS a record for each program that
 * starts (X) and each file that one tries to read (R): the letter, an absolute path and a NUL. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static char list[PATH_MAX];

/* The list is opened for each record, since a program may close descriptors that are not its own.
 */
static void append(const char *record) {
    int file = (int)syscall(SYS_openat, AT_FDCWD, list, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return;
    /* With no list, the build is never reused. */
    if (write(file, record, strlen(record) + 1) <= (ssize_t)strlen(record))
        unlink(list);
    close(file);
}

static void note(int directory, const char *name) {
    /* The C library declares that no name is NULL, yet answers such a call with an error. */
    if (!*(const char *volatile *)&name)
        return;
    int saved = errno;
    char record[2 * PATH_MAX] = "R", link[32] = "/proc/self/cwd";
    if (directory != AT_FDCWD)
        snprintf(link, sizeof link, "/proc/self/fd/%d", directory);
    ssize_t length = *name == '/' ? 0 : readlink(link, record + 1, PATH_MAX - 1);
    if (length >= 0) {
        snprintf(record + 1 + length, PATH_MAX, "%s%s", length ? "/" : "", name);
        append(record);
    }
    errno = saved;
}

__attribute__((constructor)) static void start(void) {
    char record[PATH_MAX] = "X";
    snprintf(list, sizeof list, "%s", getenv("ABBA_READS") ?: "");
    if (readlink("/proc/self/exe", record + 1, sizeof record - 2) > 0)
        append(record);
}

/* Defines a function that notes `name` if it `reads`, and then calls the one that it hides. */
#define WATCH(type, function, parameters, arguments, directory, reads, prelude) \
    type function parameters;                                                   \
    type function parameters {                                                  \
        static __typeof__(function) *next;                                      \
        prelude;                                                                \
        next = next ?: (__typeof__(next))dlsym(RTLD_NEXT, #function);           \
        type result = next arguments;                                           \
        if (*list && (reads))                                                   \
            note(directory, name);                                              \
        return result;                                                          \
    }

#define READS ((flags & O_ACCMODE) == O_RDONLY && !(flags & O_DIRECTORY))
#define TAKE_MODE                                                                                 \
    va_list rest;                                                                                 \
    va_start(rest, flags);                                                                        \
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0; \
    va_end(rest)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses) */
#define WATCH_ALL(bits)                                                                           \
    WATCH(int, open##bits, (const char *name, int flags, ...), (name, flags, mode), AT_FDCWD,     \
          READS, TAKE_MODE)                                                                       \
    WATCH(int, openat##bits, (int at, const char *name, int flags, ...), (at, name, flags, mode), \
          at, READS, TAKE_MODE)                                                                   \
    WATCH(int, __open##bits##_2, (const char *name, int flags), (name, flags), AT_FDCWD, READS, ) \
    WATCH(int, __openat##bits##_2, (int at, const char *name, int flags), (at, name, flags), at,  \
          READS, )                                                                                \
    WATCH(FILE *, fopen##bits, (const char *name, const char *how), (name, how), AT_FDCWD,        \
          *how == 'r', )

WATCH_ALL()
WATCH_ALL(64)
WATCH(DIR *, opendir, (const char *name), (name), AT_FDCWD, 1, )
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses) */
