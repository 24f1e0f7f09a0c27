#include "system/launch.h"

#include "system/terminal.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 50, MOST_MEBIBYTES = 64, QUOTED_CHARACTERS = 160, SHELL_SIGNAL_BASE = 128 };

/* Leads the group, and kills it when its input closes: even a SIGKILL of the tool does that. */
#define GUARD "read -r line; kill -s KILL 0"

typedef struct {
    GPid guard, shell;
    int lifeline;
    struct pollfd streams[2];
} Group;

static void join_group(void *leader) {
    setpgid(0, GPOINTER_TO_INT(leader));
}

static bool spawn(const char *command, GPid leader, GPid *process, int *input, int *output,
                  int *errors, GError **error) {
    return g_spawn_async_with_pipes(NULL, (char *[]){"/bin/sh", "-c", (char *)command, NULL}, NULL,
                                    G_SPAWN_DO_NOT_REAP_CHILD, join_group, GINT_TO_POINTER(leader),
                                    process, input, output, errors, error);
}

static bool is_flooded(const Launch *launch) {
    return launch->output->len + launch->errors->len > (gsize)MOST_MEBIBYTES << 20;
}

/* Returns whether anything was read. */
static bool drain(Group *group, Launch *launch, int milliseconds) {
    if (poll(group->streams, 2, milliseconds) <= 0)
        return false;
    for (int i = 0; i < 2; i++) {
        struct pollfd *stream = &group->streams[i];
        char text[1 << 16];
        ssize_t length = stream->revents ? read(stream->fd, text, sizeof text) : -1;
        if (length > 0)
            g_string_append_len(i ? launch->errors : launch->output, text, length);
        if (length == 0) {
            close(stream->fd);
            stream->fd = -1;
        }
    }
    return true;
}

static LaunchEnding read_status(int status, int *code) {
    *code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (WIFSIGNALED(status))
        return LAUNCH_CRASHED;
    if (*code <= SHELL_SIGNAL_BASE || *code > SHELL_SIGNAL_BASE + SIGSYS)
        return LAUNCH_EXITED;
    *code -= SHELL_SIGNAL_BASE;
    return LAUNCH_CRASHED;
}

/* The end is the shell's exit, since a process left in the background may hold the pipes open.
 * Time in which the tool itself was stopped (Ctrl-Z) is not held against the command. */
static LaunchEnding watch(Group *group, Launch *launch) {
    for (double waited = 0; waited < launch->timeout;) {
        gint64 before = g_get_monotonic_time();
        drain(group, launch, group->streams[0].fd < 0 && group->streams[1].fd < 0 ? 1 : TICK_MS);
        if (is_interrupted())
            return LAUNCH_INTERRUPTED;
        if (is_flooded(launch))
            return LAUNCH_FLOODED;
        int status = 0;
        if (waitpid(group->shell, &status, WNOHANG) == group->shell) {
            group->shell = 0;
            return read_status(status, &launch->code);
        }
        waited += MIN((double)(g_get_monotonic_time() - before), 2e3 * TICK_MS) / 1e6;
    }
    return LAUNCH_TIMED_OUT;
}

static void disband(Group *group, Launch *launch) {
    kill(-group->guard, SIGKILL);
    if (group->shell) {
        /* It may have left the group. */
        kill(group->shell, SIGKILL);
        waitpid(group->shell, NULL, 0);
    }
    waitpid(group->guard, NULL, 0);
    close(group->lifeline);
    while (!is_flooded(launch) && drain(group, launch, 0))
        continue;
    for (int i = 0; i < 2; i++)
        if (group->streams[i].fd >= 0)
            close(group->streams[i].fd);
}

bool launch_run(Launch *launch, const char *command, double timeout, GError **error) {
    *launch =
        (Launch){.timeout = timeout, .output = g_string_new(NULL), .errors = g_string_new(NULL)};
    Group group = {.streams = {{-1, POLLIN, 0}, {-1, POLLIN, 0}}};
    if (!spawn(GUARD, 0, &group.guard, &group.lifeline, NULL, NULL, error))
        return false;
    bool started = spawn(command, group.guard, &group.shell, NULL, &group.streams[0].fd,
                         &group.streams[1].fd, error);
    if (started)
        launch->ending = watch(&group, launch);
    disband(&group, launch);
    return started;
}

void launch_clear(Launch *launch) {
    if (!launch->output)
        return;
    g_string_free(launch->output, TRUE);
    g_string_free(launch->errors, TRUE);
}

static char *last_line(const GString *printed) {
    gsize kept = MIN(printed->len, 4096);
    g_autofree char *text = g_utf8_make_valid(printed->str + printed->len - kept, (gssize)kept);
    const char *newline = strrchr(g_strchomp(text), '\n');
    const char *line = newline ? newline + 1 : text;
    char *start = g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), QUOTED_CHARACTERS));
    for (char *at = start; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return g_strstrip(start);
}

char *launch_fault(const Launch *launch) {
    switch (launch->ending) {
    case LAUNCH_INTERRUPTED:
        return g_strdup("was interrupted");
    case LAUNCH_FLOODED:
        return g_strdup_printf("printed more than %d MiB", MOST_MEBIBYTES);
    case LAUNCH_TIMED_OUT:
        return g_strdup_printf("timed out: no exit within %g s (--timeout)", launch->timeout);
    default:
        break;
    }
    if (launch->ending == LAUNCH_EXITED && launch->code == 0)
        return NULL;
    g_autofree char *cause = launch->ending == LAUNCH_CRASHED
                                 ? g_strdup_printf("crashed (%s)", g_strsignal(launch->code))
                                 : g_strdup_printf("exited with %d", launch->code);
    g_autofree char *line = last_line(launch->errors);
    return g_strconcat(cause, *line ? ", after printing: " : "", line, NULL);
}
