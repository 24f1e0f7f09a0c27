#include "source/project.h"

#include "source/conf.h"
#include "system/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <sys/file.h>

static bool has_file(const char *directory, const char *name) {
    g_autofree char *path = g_strconcat(directory, "/", name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

char *project_find(const char *home) {
    g_autofree char *directory = g_get_current_dir();
    for (char *slash = strchr(directory, '\0'); slash; slash = strrchr(directory, '/')) {
        *slash = '\0';
        if (has_file(directory, CONF_FILE) || has_file(directory, "kernels/build.mk"))
            return g_strdup(*directory ? directory : "/");
    }
    return g_strdup(home);
}

ProjectKind project_kind(const char *root) {
    if (has_file(root, CONF_FILE))
        return PROJECT_OWN;
    return has_file(root, INSTALL_RECEIPT) ? PROJECT_INSTALLED : PROJECT_CHECKOUT;
}

static bool can_write(const char *directory, int mode) {
    return g_mkdir_with_parents(directory, mode) == 0 && access(directory, W_OK) == 0;
}

bool project_builds_in_place(const char *root) {
    g_autofree char *build = g_build_filename(root, "build", NULL);
    return project_kind(root) == PROJECT_CHECKOUT && can_write(build, 0777);
}

char *project_scratch(const char *root, const char *name) {
    if (project_builds_in_place(root))
        return g_build_filename(root, "build", name, NULL);
    /* A new installation starts afresh, since a package's files may be dated before old objects. */
    g_autofree char *receipt = g_build_filename(root, INSTALL_RECEIPT, NULL);
    GStatBuf status = {0};
    g_stat(receipt, &status);
    g_autofree char *identity = g_strdup_printf("%s %jd", root, (intmax_t)status.st_mtime);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, identity, -1);
    hash[16] = '\0';
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "abba", NULL);
    /* A container's user often has no home. Anyone could have made this one first. */
    g_autofree char *spare = g_strdup_printf("%s/abba-%u", g_get_tmp_dir(), getuid());
    bool homeless = !can_write(cache, 0777) && can_write(spare, 0700) &&
                    g_lstat(spare, &status) == 0 && status.st_uid == getuid() &&
                    !(status.st_mode & (S_IWGRP | S_IWOTH));
    return g_build_filename(homeless ? spare : cache, hash, name, NULL);
}

/* NFS locks only a file that is open for writing. */
static int take_lock(const char *root, const char *name, const char *if_busy, GError **error) {
    g_autofree char *file = g_strconcat(name, ".lock", NULL);
    g_autofree char *path = project_scratch(root, file);
    g_autofree char *directory = g_path_get_dirname(path);
    int lock = g_mkdir_with_parents(directory, 0777) == 0
                   ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)
                   : -1;
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    if (lock >= 0 && errno == EWOULDBLOCK) {
        if (if_busy)
            notice("%s", if_busy);
        if (flock(lock, LOCK_EX) == 0)
            return lock;
    }
    fail(error, "cannot lock %s: %s", path, g_strerror(errno));
    if (lock >= 0)
        g_close(lock, NULL);
    return -1;
}

bool project_lock(const char *root, GError **error) {
    g_autofree char *name = g_strconcat("measure-", g_get_host_name(), NULL);
    return take_lock(root, name,
                     "another run is measuring in this checkout; waiting for it to finish",
                     error) >= 0;
}

int project_hold(const char *root, const char *name, GError **error) {
    return take_lock(root, name, NULL, error);
}
