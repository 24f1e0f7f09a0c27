/* What /proc tells of the processes that a command started. */
#include "worker/stopwatch.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Fields of a `stat` file, counted from the state. */
enum { STATE = 0, PARENT = 1, USER_TICKS = 11, IGNORED_SIGNALS = 30 };

/* Empty if the process has gone. */
static char *read_entry(DIR *directory, const char *id, const char *name, char text[TEXT_SIZE]) {
    snprintf(text, TEXT_SIZE, "%s/%s", id, name);
    int file = openat(dirfd(directory), text, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, TEXT_SIZE - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        close(file);
    return text;
}

static const char *field_of(const char *stat, int index) {
    const char *at = strrchr(stat, ')');
    for (; at && index >= 0; index--)
        at = strchr(at + 1, ' ');
    return at ? at + 1 : "";
}

/* NULL after the last of a directory of processes or threads. */
static const char *next_id(DIR *directory) {
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        if (*entry->d_name >= '1' && *entry->d_name <= '9')
            return entry->d_name;
    return NULL;
}

typedef struct {
    bool in_turns;
    int workers, minders;
} Runnable;

static void count_runnable(long process, Runnable *count) {
    char path[NAME_SIZE], stat[TEXT_SIZE], children[TEXT_SIZE];
    snprintf(path, sizeof path, "/proc/%ld/task", process);
    DIR *threads = opendir(path);
    for (const char *id; count->workers < 2 && (id = next_id(threads));) {
        char *rest = read_entry(threads, id, "children", children);
        read_entry(threads, id, "stat", stat);
        bool minds =
            *children && (count->in_turns || strtol(field_of(stat, USER_TICKS), NULL, 10) < 2);
        *(minds ? &count->minders : &count->workers) += *field_of(stat, STATE) == 'R';
        /* Children that nobody waits for are in nobody's CPU time, so their work is a wait. */
        if (strtoull(field_of(stat, IGNORED_SIGNALS), NULL, 10) >> (SIGCHLD - 1) & 1)
            continue;
        for (long child; (child = strtol(rest, &rest, 10)) > 0;)
            count_runnable(child, count);
    }
    if (threads)
        closedir(threads);
}

int offspring_runnable(pid_t root, bool in_turns) {
    Runnable count = {.in_turns = in_turns};
    count_runnable(root, &count);
    return count.workers > 1 ? 2 : count.workers || count.minders;
}

/* Gives how many it could kill. */
static int kill_children(void) {
    int killed = 0;
    char stat[TEXT_SIZE];
    DIR *processes = opendir("/proc");
    for (const char *id; (id = next_id(processes));)
        if (strtol(field_of(read_entry(processes, id, "stat", stat), PARENT), NULL, 10) == getpid())
            killed += kill((pid_t)strtol(id, NULL, 10), SIGKILL) == 0;
    if (processes)
        closedir(processes);
    return killed;
}

/* This process is a subreaper, so the children of those that it kills become its own. */
bool offspring_end(void) {
    bool any = false;
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (reaped)
            continue;
        any = true;
        if (!kill_children())
            break;
        wait(NULL);
    }
    return any;
}
