/* Writes a stack as places in files, which mean the same in every process. A signal handler calls
 * all of this but the start, so it takes no lock and allocates nothing. */
#include "worker/sampler/sampler.h"

#include <execinfo.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { KNOWN_OBJECTS = 16, HANDLER_FRAMES = 8 };

static char program[LEDGER_PATH_SIZE], directory[LEDGER_PATH_SIZE], descriptors[32];

void stacks_start(void) {
    /* The first call loads the unwinder. */
    backtrace(&(void *){NULL}, 1);
    snprintf(descriptors, sizeof descriptors, "/proc/%d/fd/", getpid());
    if (*program)
        return;
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0 ||
        !getcwd(directory, sizeof directory - 1))
        *directory = '\0';
    directory[strlen(directory)] = '/';
}

/* The worker loads copies, which it names by its own descriptors. */
static void spell_path(const char *name, char path[LEDGER_PATH_SIZE]) {
    static const char own[] = "/proc/self/fd/";
    bool numbered = ledger->scope == SCOPE_CALLS && !strncmp(name, "./", 2);
    const char *start = "";
    if (numbered || !strncmp(name, own, strlen(own))) {
        start = descriptors;
        name = strrchr(name, '/') + 1;
    } else if (*name != '/' && strchr(name, '/')) {
        start = directory;
    }
    name = *name ? name : program;
    *path = '\0';
    if (strlen(start) + strlen(name) < LEDGER_PATH_SIZE)
        memcpy(stpcpy(path, start), name, strlen(name) + 1);
}

/* Two threads may add the same file, which does no harm. */
static uint32_t enrol(const struct link_map *map) {
    char path[LEDGER_PATH_SIZE];
    spell_path(map->l_name, path);
    for (uint32_t i = 0; i < ledger->object_count && i < LEDGER_OBJECTS; i++)
        if (!strcmp(ledger->objects[i].path, path))
            return i;
    uint32_t number = ADD(ledger->object_count, 1);
    if (number >= LEDGER_OBJECTS)
        return UNKNOWN_OBJECT;
    ledger->objects[number].is_program = !*map->l_name;
    memcpy(ledger->objects[number].path, path, strlen(path) + 1);
    return number;
}

static uint64_t frame_at(char *address) {
    static PER_THREAD struct {
        const void *map, *end;
        uint32_t number;
    } known[KNOWN_OBJECTS];
    static PER_THREAD unsigned oldest;
    struct dl_find_object found;
    if (_dl_find_object(address, &found) != 0)
        return (uint64_t)UNKNOWN_OBJECT << ADDRESS_BITS;
    unsigned slot = 0;
    while (slot < KNOWN_OBJECTS &&
           (known[slot].map != found.dlfo_link_map || known[slot].end != found.dlfo_map_end))
        slot++;
    if (slot == KNOWN_OBJECTS) {
        slot = oldest++ % KNOWN_OBJECTS;
        known[slot].map = found.dlfo_link_map;
        known[slot].end = found.dlfo_map_end;
        known[slot].number = enrol(found.dlfo_link_map);
    }
    return (uint64_t)known[slot].number << ADDRESS_BITS |
           ((uintptr_t)address - found.dlfo_link_map->l_addr);
}

/* A caller's frame is the last byte of its call, since what follows may be another function's. */
void stack_record(int side, void *address, int64_t ns) {
    void *frames[HANDLER_FRAMES + DEEPEST_STACK];
    int count = backtrace(frames, HANDLER_FRAMES + DEEPEST_STACK), first = 0;
    while (first < count && frames[first] != address)
        first++;
    int depth = first == count ? 1 : count - first;
    depth = depth < DEEPEST_STACK ? depth : DEEPEST_STACK;
    uint64_t at = ADD(ledger->word_count, depth + 1);
    if (at + depth + 1 > LEDGER_WORDS)
        return;
    /* If the process is killed here, the sample is empty and those after it can still be found. */
    SampleHead head = {.depth = depth, .side = side};
    memcpy(&ledger->words[at], &head, sizeof head);
    for (int i = 0; i < depth; i++)
        ledger->words[at + 1 + i] = frame_at(i ? (char *)frames[first + i] - 1 : address);
    head.ns = ns;
    memcpy(&ledger->words[at], &head, sizeof head);
}
