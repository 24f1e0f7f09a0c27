#include "report/write/directory.h"

#include "log/record.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *name, *staged_name;
    GBytes *content;
} File;

static void file_free(void *data) {
    File *file = data;
    g_free(file->name);
    g_free(file->staged_name);
    g_bytes_unref(file->content);
    g_free(file);
}

Bundle *bundle_new(void) {
    return g_ptr_array_new_with_free_func(file_free);
}

void bundle_add(Bundle *bundle, const char *name, GBytes *content) {
    File *file = g_new(File, 1);
    /* The staged name is fixed, so that the next run clears away what a killed one left. */
    *file = (File){g_strdup(name), g_strconcat(".", name, ".part", NULL), content};
    g_ptr_array_add(bundle, file);
}

void bundle_add_text(Bundle *bundle, const char *name, char *text) {
    bundle_add(bundle, name, text ? g_bytes_new_take(text, strlen(text)) : NULL);
}

/* Returns 0 or an errno. */
static int stage(int directory, const File *file) {
    unlinkat(directory, file->staged_name, 0);
    if (!file->content)
        return 0;
    int out = openat(directory, file->staged_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (out < 0)
        return errno;
    gsize left = 0;
    const char *data = g_bytes_get_data(file->content, &left);
    ssize_t written = 0;
    while (left && (written = write(out, data, left)) > 0) {
        data += written;
        left -= written;
    }
    int cause = left || fsync(out) != 0 ? errno : 0;
    close(out);
    return cause;
}

/* The old files all go before a new one comes, so that even a kill cannot mix two reports.
 * Returns the file that could not be put in place, with errno set, or NULL. */
static const File *put_in_place(int directory, const GPtrArray *files) {
    for (guint i = files->len; i-- > 0;) {
        const File *file = files->pdata[i];
        if (unlinkat(directory, file->name, 0) != 0 && errno != ENOENT)
            return file;
    }
    for (guint i = 0; i < files->len; i++) {
        const File *file = files->pdata[i];
        if (file->content && renameat(directory, file->staged_name, directory, file->name) != 0)
            return file;
    }
    return NULL;
}

static bool save_files(const GPtrArray *files, int directory, const char *path, GError **error) {
    for (guint i = 0; i < files->len; i++) {
        const File *file = files->pdata[i];
        int cause = stage(directory, file);
        if (cause)
            return fail(error, "cannot write %s/%s: %s", path, file->name, g_strerror(cause));
    }
    const File *stuck = put_in_place(directory, files);
    return !stuck || fail(error, "cannot replace %s/%s: %s", path, stuck->name, g_strerror(errno));
}

bool bundle_save(const Bundle *bundle, const char *directory, GError **error) {
    int handle = g_mkdir_with_parents(directory, 0777) == 0
                     ? open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                     : -1;
    if (handle < 0)
        return fail(error, "cannot use the directory %s: %s", directory, g_strerror(errno));
    flock(handle, LOCK_EX);
    sigset_t all, earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier);
    bool saved = save_files(bundle, handle, directory, error);
    for (guint i = 0; !saved && i < bundle->len; i++)
        unlinkat(handle, ((const File *)bundle->pdata[i])->staged_name, 0);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    close(handle);
    return saved;
}

bool directory_check(const char *directory, GError **error) {
    g_autofree char *nearest = g_strdup(directory);
    while (*nearest && lstat(nearest, &(struct stat){0}) != 0 && errno == ENOENT &&
           !g_str_equal(nearest, ".")) {
        g_autofree char *child = nearest;
        nearest = g_path_get_dirname(child);
    }
    g_autofree char *probe = g_build_filename(nearest, ".abba-XXXXXX", NULL);
    errno = ENOENT;
    return (*nearest && g_mkdtemp(probe) && rmdir(probe) == 0) ||
           fail(error, "cannot use the directory %s: %s", directory, g_strerror(errno));
}
