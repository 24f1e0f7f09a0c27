#include "worker/loader.h"

#include "worker/answer.h"
#include "worker/elf.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum { MOST_DEPENDENCIES = 512 };

/* A copy has lost its $ORIGIN, so the loader is left to find only the system's libraries. */
typedef enum {
    READY,   /* the loader will find it */
    PRELOAD, /* once it is loaded by its path, its own name will do */
    APART,   /* loaded from a copy, under another name */
} Way;

typedef struct {
    const char *name, *path;
    Way way;
    int copy;
} Dependency;

typedef struct {
    char text[DEPENDENCIES_SIZE];
    Dependency all[MOST_DEPENDENCIES];
    int count;
    bool any_apart;
} Dependencies;

static Dependencies sides[2];

static void parse(Dependencies *own, const char *text) {
    snprintf(own->text, sizeof own->text, "%s", text);
    for (char *rest = own->text; rest && *rest && own->count < MOST_DEPENDENCIES;) {
        const char *name = strsep(&rest, "\t"), *path = strsep(&rest, "\n");
        if (path)
            own->all[own->count++] = (Dependency){name, path, READY, -1};
    }
}

static const Dependency *find(const Dependencies *own, const char *name) {
    for (int i = 0; i < own->count; i++)
        if (strcmp(own->all[i].name, name) == 0)
            return &own->all[i];
    return NULL;
}

/* Whether one of the names under the file's tag is that of a dependency which takes this way. */
static bool names_one(const Dependencies *own, const char *path, long tag, Way way) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    Image image;
    bool found = false;
    if (file >= 0 && image_map(&image, file, false)) {
        const char *name;
        for (int i = 0; !found && (name = image_name(&image, tag, i)); i++)
            found = find(own, name) && find(own, name)->way == way;
        image_unmap(&image);
    }
    if (file >= 0)
        close(file);
    return found;
}

static bool is_system(const char *path) {
    return strstr(path, "/lib") == path || strstr(path, "/usr/lib") == path;
}

static bool choose_ways(Dependencies *own, const Dependencies *other) {
    for (Dependency *one = own->all; one < own->all + own->count; one++) {
        const Dependency *twin = find(other, one->name);
        bool clashes = twin && strcmp(twin->path, one->path) != 0;
        if (clashes && !strchr(one->name, '/') && dlopen(one->name, RTLD_LAZY | RTLD_NOLOAD))
            return answer_fail("the sides link two builds of %s, which the worker has itself, so "
                               "both would run its copy: link it statically, or rename it",
                               one->name);
        one->way = is_system(one->path) ? READY : PRELOAD;
        if (clashes || (one->way == PRELOAD && !names_one(own, one->path, DT_SONAME, PRELOAD)))
            one->way = APART;
        own->any_apart |= one->way == APART;
    }
    for (bool grew = own->any_apart; grew;) {
        grew = false;
        for (Dependency *one = own->all; one < own->all + own->count; one++)
            if (one->way != APART && names_one(own, one->path, DT_NEEDED, APART)) {
                one->way = APART;
                grew = true;
            }
    }
    return true;
}

static int copy_of(const char *path) {
    int source = open(path, O_RDONLY | O_CLOEXEC);
    int copy = source < 0 ? -1 : memfd_create("module", MFD_CLOEXEC);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(copy, source, NULL, 1 << 30);
    if (sent < 0)
        answer_fail("cannot read the module %s: %s", path, strerror(errno));
    if (source >= 0)
        close(source);
    return sent < 0 ? -1 : copy;
}

/* The end of the old name stays, since the linker lets shorter strings share it. */
static bool rename_to(char *name, int file) {
    char alias[NAME_SIZE];
    size_t length = (size_t)snprintf(alias, sizeof alias, "./%d", file);
    if (length > strlen(name))
        return answer_fail("the library name '%s' is too short to be kept apart", name);
    memcpy(name, alias, length + 1);
    return true;
}

static bool rewrite(const Dependencies *own, int copy, bool is_library) {
    Image image;
    if (!image_map(&image, copy, true))
        return true; /* dlopen will say what it is */
    bool renamed = true;
    char *name;
    for (int i = 0; renamed && (name = image_name(&image, DT_NEEDED, i)); i++) {
        const Dependency *needed = find(own, name);
        renamed = !needed || needed->way != APART || rename_to(name, needed->copy);
    }
    if (renamed && is_library && (name = image_name(&image, DT_SONAME, 0)))
        renamed = rename_to(name, copy);
    image_weaken_unique(&image);
    image_unmap(&image);
    return renamed;
}

static bool make_copies(Dependencies *own) {
    for (Dependency *one = own->all; one < own->all + own->count; one++)
        if (one->way == APART && (one->copy = copy_of(one->path)) < 0)
            return false;
    for (const Dependency *one = own->all; one < own->all + own->count; one++)
        if (one->way == APART && !rewrite(own, one->copy, true))
            return false;
    return true;
}

bool loader_plan(const Job *job) {
    for (int i = 0; i < job->side_count; i++)
        parse(&sides[i], job->sides[i].dependencies);
    return choose_ways(&sides[0], &sides[1]) && choose_ways(&sides[1], &sides[0]) &&
           make_copies(&sides[0]) && make_copies(&sides[1]);
}

/* Each after those that it links. A failure shows when the module is loaded. */
static void preload(Dependencies *own) {
    for (bool grew = true; grew;) {
        grew = false;
        for (Dependency *one = own->all; one < own->all + own->count; one++)
            if (one->way == PRELOAD && !names_one(own, one->path, DT_NEEDED, PRELOAD)) {
                dlopen(one->path, RTLD_LAZY | RTLD_LOCAL);
                one->way = READY;
                grew = true;
            }
    }
}

/* Descriptors stay open, since the loader knows the copies by their numbers. */
void *loader_open(int side, const char *module) {
    int copy = copy_of(module);
    if (copy < 0 || !rewrite(&sides[side], copy, false))
        return NULL;
    preload(&sides[side]);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "/proc/self/fd/%d", copy);
    bool renamed = sides[side].any_apart;
    int here = renamed ? open(".", O_PATH | O_CLOEXEC) : -1;
    void *handle = !renamed || chdir("/proc/self/fd") == 0 ? dlopen(name, RTLD_NOW) : NULL;
    const char *cause = handle ? NULL : dlerror();
    if (here >= 0 && fchdir(here) == 0)
        close(here);
    if (cause && strncmp(cause, name, strlen(name)) == 0)
        cause += strlen(name) + strlen(": ");
    if (!handle)
        answer_fail("cannot load the module %s: %s", module, cause ? cause : strerror(errno));
    return handle;
}
