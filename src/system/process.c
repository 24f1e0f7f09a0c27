#include "system/process.h"

#include "system/terminal.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 100, KEPT_BYTES = 4096, QUOTED_CHARACTERS = 160 };
enum { WAKE = 2 };

/* Leads a command's group, and kills it when its input closes: even a SIGKILL of abba does that. */
#define GUARD "read -r line; kill -s KILL 0"

static void join_group(void *leader) {
    setpgid(0, GPOINTER_TO_INT(leader));
}

static void end_with_parent(void *unused) {
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static char **environment_for(const Launch *launch) {
    static const char *const withheld[] = {"MAKEFLAGS",     "MFLAGS",  "MAKELEVEL",
                                           "MAKEOVERRIDES", "GIT_DIR", "GIT_WORK_TREE",
                                           "GIT_INDEX_FILE"};
    char **environment = g_get_environ();
    for (size_t i = 0; launch->kind == PROCESS_TOOL && i < G_N_ELEMENTS(withheld); i++)
        environment = g_environ_unsetenv(environment, withheld[i]);
    for (const char *const *setting = launch->settings; setting && *setting; setting++) {
        g_auto(GStrv) halves = g_strsplit(*setting, "=", 2);
        environment = g_environ_setenv(environment, halves[0], halves[1], TRUE);
    }
    return environment;
}

/* A worker has no set-up and keeps its descriptors, so that GLib need not fork the tool: that would
 * add a tenth to a short round. */
static bool spawn(Process *process, int input, GError **error) {
    static const GSpawnChildSetupFunc set_ups[] = {end_with_parent, join_group, NULL, NULL};
    const Launch *launch = &process->launch;
    g_auto(GStrv) environment = environment_for(launch);
    GSpawnFlags flags = set_ups[launch->kind] ? 0 : G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    return g_spawn_async_with_pipes_and_fds(
        launch->directory, launch->argv, (const char *const *)environment,
        flags | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES,
        set_ups[launch->kind], GINT_TO_POINTER(process->guard), input, -1, -1, launch->passed,
        (const int[]){3, 4}, launch->passed ? 2 : 0, &process->id, NULL, &process->watched[0].fd,
        &process->watched[1].fd, error);
}

bool process_start(Process *process, Launch launch, GError **error) {
    *process = (Process){.output = g_string_new(NULL),
                         .errors = g_string_new(NULL),
                         .launch = launch,
                         .watched = {{-1, POLLIN, 0}, {-1, POLLIN, 0}, {-1, POLLIN, 0}}};
    if (launch.kind == PROCESS_COMMAND &&
        !g_spawn_async_with_pipes(NULL, (char *[]){"/bin/sh", "-c", GUARD, NULL}, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, join_group,
                                  NULL, &process->guard, &process->lifeline, NULL, NULL, error))
        return false;
    if (!launch.input)
        return spawn(process, -1, error);
    int input = memfd_create("input", MFD_CLOEXEC);
    ssize_t length = (ssize_t)strlen(launch.input);
    bool started = pwrite(input, launch.input, length, 0) == length
                       ? spawn(process, input, error)
                       : fail(error, "cannot feed %s: %s", launch.argv[0], g_strerror(errno));
    close(input);
    return started;
}

static void keep(Process *process, int stream, const char *text, gssize length) {
    GString *kept = stream ? process->errors : process->output;
    if (process->launch.kind != PROCESS_WORKER || kept->len < KEPT_BYTES)
        g_string_append_len(kept, text, length);
    gsize *heard = &process->heard[stream];
    for (const char *end; process->launch.on_line && (end = strchr(kept->str + *heard, '\n'));
         *heard = end + 1 - kept->str) {
        g_autofree char *line = g_strndup(kept->str + *heard, end - kept->str - *heard);
        process->launch.on_line(line, process->launch.context);
    }
}

/* Returns whether there was anything to read. */
static bool drain(Process *process, int milliseconds) {
    if (poll(process->watched, G_N_ELEMENTS(process->watched), milliseconds) <= 0)
        return false;
    for (int i = 0; i < WAKE; i++) {
        struct pollfd *stream = &process->watched[i];
        char text[1 << 16];
        ssize_t length = stream->revents ? read(stream->fd, text, sizeof text) : -1;
        if (length > 0)
            keep(process, i, text, length);
        if (length == 0) {
            close(stream->fd);
            stream->fd = -1;
        }
    }
    return true;
}

static bool is_flooded(const Process *process) {
    return process->launch.kind == PROCESS_COMMAND &&
           process->output->len + process->errors->len > (gsize)FLOOD_MEBIBYTES << 20;
}

/* It stays a zombie, so that its number is still its own when it is killed. */
static bool has_exited(const Process *process) {
    siginfo_t state = {0};
    return waitid(P_PID, process->id, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid;
}

/* The end is its exit, since a process that it left in the background may hold the pipes open.
 * Time in which abba itself was stopped (Ctrl-Z) is not held against it. */
static Ending wait_for(Process *process, double timeout, const volatile uint64_t *heartbeat) {
    const struct pollfd *watched = process->watched;
    uint64_t beat = heartbeat ? *heartbeat : 0;
    for (double waited = 0; waited < timeout;) {
        double start = seconds_now();
        bool any = drain(process, watched[0].fd < 0 && watched[1].fd < 0 ? 1 : TICK_MS);
        if (is_interrupted() && process->launch.kind != PROCESS_TOOL)
            return ENDING_INTERRUPTED;
        if (is_flooded(process))
            return ENDING_FLOODED;
        if (any && watched[WAKE].revents)
            return ENDING_WOKEN;
        if (has_exited(process))
            return ENDING_EXITED;
        waited += fmin(seconds_now() - start, 2e-3 * TICK_MS);
        if (heartbeat && beat != *heartbeat)
            waited = 0, beat = *heartbeat;
    }
    return ENDING_TIMED_OUT;
}

Ending process_watch(Process *process, double timeout, int wake,
                     const volatile uint64_t *heartbeat) {
    process->watched[WAKE].fd = wake;
    Ending ending = wait_for(process, timeout, heartbeat);
    process->watched[WAKE].fd = -1;
    if (ending != ENDING_WOKEN)
        process_stop(process);
    return process->ending = ending == ENDING_EXITED ? process->ending : ending;
}

void process_stop(Process *process) {
    if (process->guard) {
        kill(-process->guard, SIGKILL);
        waitpid(process->guard, NULL, 0);
        close(process->lifeline);
        process->guard = 0;
    }
    if (!process->id)
        return;
    int status = 0;
    bool keeper = process->launch.kind == PROCESS_KEEPER;
    kill(-process->id, keeper ? SIGCONT : SIGKILL);
    kill(process->id, keeper ? SIGTERM : SIGKILL);
    waitpid(process->id, &status, 0);
    process->id = 0;
    process->ending = WIFSIGNALED(status) ? ENDING_CRASHED : ENDING_EXITED;
    process->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    /* Bounded, since whatever escaped its group may go on printing. */
    for (int reads = 0; reads < 32 && drain(process, 0); reads++)
        continue;
    for (int i = 0; i < WAKE; i++)
        if (process->watched[i].fd >= 0)
            close(process->watched[i].fd);
}

void process_clear(Process *process) {
    if (!process->output)
        return;
    process_stop(process);
    g_string_free(process->output, TRUE);
    g_string_free(process->errors, TRUE);
    *process = (Process){0};
}

bool process_run(Process *process, Launch launch, double timeout, GError **error) {
    bool started = process_start(process, launch, error);
    if (started)
        process_watch(process, timeout, -1, NULL);
    return started;
}

char *printed_line(const GString *printed, bool last) {
    gsize length = MIN(printed->len, KEPT_BYTES);
    g_autofree char *text =
        g_utf8_make_valid(printed->str + (last ? printed->len - length : 0), (gssize)length);
    const char *newline = strrchr(g_strchomp(text), '\n');
    char *line = text + (last && newline ? (gsize)(newline - text) : 0);
    line += strspn(line, "= \t\r\n");
    line[strcspn(line, "\n")] = '\0';
    char *start = g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), QUOTED_CHARACTERS));
    for (char *at = start; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return g_strstrip(start);
}

char *tool_output(Launch launch, GError **error) {
    g_auto(Process) process = {0};
    if (!process_run(&process, launch, INFINITY, error))
        return NULL;
    if (process_succeeded(&process))
        return g_strchomp(g_strdup(process.output->str));
    fail(error, "%s failed:\n%s", launch.argv[0], g_strchomp(process.errors->str));
    return NULL;
}

bool succeeded(char *output) {
    bool ran = output != NULL;
    g_free(output);
    return ran;
}
