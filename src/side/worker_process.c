#include "side/worker_process.h"

#include "system/process.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

struct Worker {
    double timeout;
    int memory, socket; /* the exchange's file, and this end of the socket; or -1 */
    Exchange *exchange;
    Process process;
    bool died;
    char **settings;
};

Worker *worker_new(double timeout) {
    Worker *worker = g_new(Worker, 1);
    *worker =
        (Worker){.timeout = timeout > 0 ? timeout : DEFAULT_TIMEOUT, .memory = -1, .socket = -1};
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
    g_free(worker);
}

void worker_add_settings(Worker *worker, char **settings) {
    worker->settings = settings;
}

char *helper_path(const char *name) {
    g_autofree char *tool = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *directory = g_path_get_dirname(tool ? tool : ".");
    g_autofree char *beside = g_build_filename(directory, name, NULL);
    g_autofree char *installed = g_build_filename("../libexec/abba", name, NULL);
    return g_file_test(beside, G_FILE_TEST_EXISTS) ? g_steal_pointer(&beside)
                                                   : g_canonicalize_filename(installed, directory);
}

char *worker_program(void) {
    return g_strdup(g_getenv("ABBA_WORKER")) ?: helper_path("abba-worker");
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

/* OpenMP reads its variables once, as it loads. */
static bool start(Worker *worker, const Job *job, GError **error) {
    int ends[2];
    worker_kill(worker);
    if ((!worker->exchange && !share_memory(worker)) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        fail(error, "cannot start a worker: %s", g_strerror(errno));
        return false;
    }
    g_autofree char *program = worker_program();
    g_autofree char *threads = g_strdup_printf(
        "OMP_NUM_THREADS=%d", MAX(job->sides[0].threads, job->sides[job->side_count - 1].threads));
    const char *policy =
        job->kind >= JOB_SHAPES && job->kind <= JOB_DRAW ? "OMP_WAIT_POLICY=passive" : NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, threads, "OMP_DYNAMIC=false", policy, NULL);
    g_strv_builder_addv(builder, (const char **)(worker->settings ?: (char *[]){NULL}));
    g_auto(GStrv) settings = g_strv_builder_end(builder);
    Launch launch = {.kind = PROCESS_WORKER,
                     .argv = (const char *[]){program, NULL},
                     .settings = (const char *const *)settings,
                     .passed = (const int[]){worker->memory, ends[1]}};
    bool started = process_start(&worker->process, launch, error);
    close(ends[1]);
    worker->socket = ends[0];
    return started;
}

void worker_kill(Worker *worker) {
    process_clear(&worker->process);
    if (worker->socket >= 0)
        close(worker->socket);
    worker->socket = -1;
}

/* A process that has closed its socket by dying already has its status, so it can be stopped. */
static bool wait_for_answer(Worker *worker) {
    Process *process = &worker->process;
    g_string_truncate(process->output, 0);
    g_string_truncate(process->errors, 0);
    Ending ending =
        process_watch(process, worker->timeout, worker->socket, &worker->exchange->heartbeat);
    bool answered = ending == ENDING_WOKEN && read(worker->socket, &(char){0}, 1) == 1;
    if (!answered)
        process_stop(process);
    return answered;
}

/* The first line with words in it is where an assertion or a sanitizer names the fault. */
static void explain_death(Worker *worker) {
    const Process *process = &worker->process;
    Answer *answer = &worker->exchange->answer;
    g_autoptr(GString) cause = g_string_new(NULL);
    if (process->ending == ENDING_TIMED_OUT)
        g_string_printf(cause, "timed out: no return within %g s (--timeout)", worker->timeout);
    else if (process->ending == ENDING_CRASHED)
        g_string_printf(cause, "crashed (%s)", g_strsignal(process->code));
    else
        g_string_printf(cause, "called exit(%d)", process->code);
    g_autofree char *line =
        printed_line(process->errors->len ? process->errors : process->output, false);
    if (answer->status == STATUS_FAILED)
        g_string_append_printf(cause, ": %s", answer->reason);
    else if (*line)
        g_string_append_printf(cause, ", after printing: %s", line);
    g_string_append_len(cause, answer->doing, (gssize)strnlen(answer->doing, TEXT_SIZE));
    answer->status = STATUS_FAILED;
    g_strlcpy(answer->reason, cause->str, sizeof answer->reason);
}

const Exchange *worker_run(Worker *worker, const Job *job, GError **error) {
    if (!worker->process.id && !start(worker, job, error))
        return NULL;
    Exchange *shared = worker->exchange;
    shared->job = *job;
    shared->answer = (Answer){.side = NO_SIDE};
    send(worker->socket, "", 1, MSG_NOSIGNAL);
    worker->died = !wait_for_answer(worker);
    if (worker->process.ending == ENDING_INTERRUPTED) {
        fail(error, "interrupted");
        return NULL;
    }
    shared->answer.reason[TEXT_SIZE - 1] = shared->answer.shape[TEXT_SIZE - 1] = '\0';
    shared->answer.setting[TEXT_SIZE - 1] = shared->answer.inputs[TEXT_SIZE - 1] = '\0';
    if (worker->died)
        explain_death(worker);
    else if (shared->answer.status == STATUS_FAILED)
        worker_kill(worker);
    return shared;
}

bool worker_died(const Worker *worker) {
    return worker->died;
}

bool worker_timed_out(const Worker *worker) {
    return worker->died && worker->process.ending == ENDING_TIMED_OUT;
}

const char *worker_finish(Worker *worker) {
    if (!worker->process.id)
        return NULL;
    shutdown(worker->socket, SHUT_WR);
    wait_for_answer(worker);
    if (process_succeeded(&worker->process) || worker->process.ending == ENDING_INTERRUPTED)
        return NULL;
    worker->exchange->answer.status = STATUS_OK;
    explain_death(worker);
    return worker->exchange->answer.reason;
}
