#include "side/worker_process.h"

#include "system/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 100, KEPT_OUTPUT = 4096 };

struct Worker {
    double timeout;
    int memory; /* the exchange's file, or -1 */
    Exchange *exchange;
    GPid process; /* 0 if there is none */
    int socket, output;
    GString *printed; /* the start of what it has printed during this job */
};

typedef enum { ANSWERED, DIED, TIMED_OUT, INTERRUPTED } Ending;

Worker *worker_new(double timeout) {
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.timeout = timeout, .memory = -1, .printed = g_string_new(NULL)};
    return worker;
}

void worker_free(Worker *worker) {
    if (!worker)
        return;
    worker_kill(worker);
    if (worker->exchange)
        munmap(worker->exchange, sizeof(Exchange));
    if (worker->memory >= 0)
        close(worker->memory);
    g_string_free(worker->printed, TRUE);
    g_free(worker);
}

static char *worker_program(void) {
    if (g_getenv("ABBA_WORKER"))
        return g_strdup(g_getenv("ABBA_WORKER"));
    g_autofree char *tool = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *directory = g_path_get_dirname(tool ? tool : ".");
    g_autofree char *beside = g_build_filename(directory, "abba-worker", NULL);
    return g_file_test(beside, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&beside)
               : g_canonicalize_filename("../libexec/abba/abba-worker", directory);
}

/* OpenMP reads its variables once, as it loads. */
static char **environment_for(const Job *job) {
    g_autofree char *threads =
        g_strdup_printf("%d", MAX(job->sides[0].threads, job->sides[job->side_count - 1].threads));
    char **environment = g_environ_setenv(g_get_environ(), "OMP_NUM_THREADS", threads, TRUE);
    environment = g_environ_setenv(environment, "OMP_DYNAMIC", "false", TRUE);
    if (job->kind == JOB_SHAPES)
        return g_environ_setenv(environment, "OMP_WAIT_POLICY", "passive", TRUE);
    return environment;
}

static bool share_memory(Worker *worker) {
    worker->memory = memfd_create("exchange", MFD_CLOEXEC);
    if (worker->memory < 0 || ftruncate(worker->memory, sizeof(Exchange)) != 0)
        return false;
    void *shared =
        mmap(NULL, sizeof(Exchange), PROT_READ | PROT_WRITE, MAP_SHARED, worker->memory, 0);
    worker->exchange = shared == MAP_FAILED ? NULL : shared;
    return worker->exchange;
}

/* Forking the tool would add a tenth to a short round. The worker's own process group keeps the
 * terminal's Ctrl-C from it, and lets one kill take its children. Returns an errno value. */
static int spawn(Worker *worker, char *program, char **environment, int socket, int output) {
    /* By way of a spare number, since either may already have the other's. */
    int spare = MAX(MAX(socket, worker->memory), SOCKET_FD) + 1;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, spare);
    posix_spawn_file_actions_adddup2(&files, worker->memory, EXCHANGE_FD);
    posix_spawn_file_actions_adddup2(&files, spare, SOCKET_FD);
    posix_spawn_file_actions_addclose(&files, spare);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int cause = posix_spawn(&worker->process, program, &files, &attributes,
                            (char *[]){program, NULL}, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

static bool start(Worker *worker, const Job *job, GError **error) {
    int ends[2], printing[2];
    if ((!worker->exchange && !share_memory(worker)) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        pipe2(printing, O_CLOEXEC) != 0) {
        fail(error, "cannot start a worker: %s", g_strerror(errno));
        return false;
    }
    g_autofree char *program = worker_program();
    g_auto(GStrv) environment = environment_for(job);
    int cause = spawn(worker, program, environment, ends[1], printing[1]);
    close(ends[1]);
    close(printing[1]);
    worker->socket = ends[0];
    worker->output = printing[0];
    if (cause == 0)
        return true;
    close(worker->socket);
    close(worker->output);
    worker->process = 0;
    return fail(error, "cannot start %s: %s", program, g_strerror(cause));
}

/* Returns false at the end of the output. */
static bool drain(Worker *worker) {
    char text[1 << 16];
    ssize_t length = read(worker->output, text, sizeof text);
    if (length > 0 && worker->printed->len < KEPT_OUTPUT)
        g_string_append_len(worker->printed, text, MIN(length, KEPT_OUTPUT));
    return length > 0;
}

/* Time in which the tool itself was stopped (Ctrl-Z) is not held against a kernel. */
static Ending wait_for_answer(Worker *worker) {
    struct pollfd watched[] = {{worker->socket, POLLIN, 0}, {worker->output, POLLIN, 0}};
    uint64_t heartbeat = worker->exchange->heartbeat;
    for (double silence = 0; silence < worker->timeout;) {
        gint64 before = g_get_monotonic_time();
        int ready = poll(watched, 2, TICK_MS);
        if (is_interrupted())
            return INTERRUPTED;
        if (ready > 0 && watched[1].revents && !drain(worker))
            watched[1].fd = -1;
        char byte;
        if (ready > 0 && watched[0].revents)
            return read(worker->socket, &byte, 1) == 1 ? ANSWERED : DIED;
        silence += MIN((double)(g_get_monotonic_time() - before), 2e3 * TICK_MS) / 1e6;
        if (heartbeat != worker->exchange->heartbeat)
            silence = 0;
        heartbeat = worker->exchange->heartbeat;
    }
    return TIMED_OUT;
}

/* A process that has closed its socket by dying already has its status; the kill cannot change it.
 */
static int reap(Worker *worker) {
    int status = 0;
    kill(-worker->process, SIGKILL);
    waitpid(worker->process, &status, 0);
    close(worker->socket);
    close(worker->output);
    worker->process = 0;
    return status;
}

void worker_kill(Worker *worker) {
    if (worker->process)
        reap(worker);
}

/* The first line with words in it is where an assertion or a sanitizer names the fault. */
static char *first_printed_line(const Worker *worker) {
    g_autofree char *text = g_utf8_make_valid(worker->printed->str, (gssize)worker->printed->len);
    const char *line = text + strspn(text, "= \t\r\n");
    g_autofree char *whole = g_strndup(line, strcspn(line, "\n"));
    return g_utf8_substring(whole, 0, MIN(g_utf8_strlen(whole, -1), 160));
}

static void explain_death(Worker *worker, Ending ending, int status) {
    Answer *answer = &worker->exchange->answer;
    g_autoptr(GString) cause = g_string_new(NULL);
    if (ending == TIMED_OUT)
        g_string_printf(cause, "timed out: no return within %g s (--timeout)", worker->timeout);
    else if (WIFSIGNALED(status))
        g_string_printf(cause, "crashed (%s)", g_strsignal(WTERMSIG(status)));
    else
        g_string_printf(cause, "called exit(%d)", WEXITSTATUS(status));
    g_autofree char *line = first_printed_line(worker);
    if (answer->status == STATUS_FAILED)
        g_string_append_printf(cause, ": %s", answer->reason);
    else if (*line)
        g_string_append_printf(cause, ", after printing: %s", line);
    answer->status = STATUS_FAILED;
    g_strlcpy(answer->reason, cause->str, sizeof answer->reason);
}

const Exchange *worker_run(Worker *worker, const Job *job, GError **error) {
    if (!worker->process && !start(worker, job, error))
        return NULL;
    Exchange *shared = worker->exchange;
    shared->job = *job;
    shared->answer = (Answer){.side = NO_SIDE};
    g_string_truncate(worker->printed, 0);
    send(worker->socket, "", 1, MSG_NOSIGNAL);
    Ending ending = wait_for_answer(worker);
    if (ending == INTERRUPTED) {
        reap(worker);
        fail(error, "interrupted");
        return NULL;
    }
    shared->answer.reason[TEXT_SIZE - 1] = shared->answer.shape[TEXT_SIZE - 1] = '\0';
    if (ending != ANSWERED)
        explain_death(worker, ending, reap(worker));
    else if (shared->answer.status == STATUS_FAILED)
        reap(worker);
    return shared;
}

const char *worker_finish(Worker *worker) {
    if (!worker->process)
        return NULL;
    g_string_truncate(worker->printed, 0);
    shutdown(worker->socket, SHUT_WR);
    Ending ending = wait_for_answer(worker);
    int status = reap(worker);
    if (status == 0 || ending == INTERRUPTED)
        return NULL;
    worker->exchange->answer.status = STATUS_OK;
    explain_death(worker, ending, status);
    return worker->exchange->answer.reason;
}
