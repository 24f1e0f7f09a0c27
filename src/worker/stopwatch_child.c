/* Starts a command. It is forked: after a vfork its peak memory would start from this process's. */
#include "worker/stopwatch.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/close_range.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Above the descriptors that a shell script names. */
enum { LIFELINE_FD = 63, PIPE_BYTES = 1 << 20 };

/* Sends a descriptor over a socket, or with -1 receives one. Gives it, or -1. */
static int pass_descriptor(int socket, int descriptor) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof(int))];
    } control = {.space = {0}};
    control.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
    ssize_t passed = descriptor < 0 ? recvmsg(socket, &message, MSG_CMSG_CLOEXEC | MSG_DONTWAIT)
                                    : sendmsg(socket, &message, 0);
    memcpy(&descriptor, CMSG_DATA(&control.header), sizeof descriptor);
    return passed == 1 ? descriptor : -1;
}

static void give_up(Lap *lap, Finish finish) {
    lap->code = errno;
    lap->finish = finish;
    _exit(EXIT_FAILURE);
}

/* The kernel kills this group when the pipe's other end closes, as it does even if the stopwatch is
 * killed along with the tool. */
static void tie_to(int lifeline) {
    lifeline = fcntl(lifeline, F_DUPFD, LIFELINE_FD);
    fcntl(lifeline, F_SETOWN, -getpid());
    fcntl(lifeline, F_SETSIG, SIGKILL);
    fcntl(lifeline, F_SETFL, O_ASYNC);
}

static void enter_turns(Lap *lap, int cpu, int socket) {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    /* A file that the user's shell left open could be written without being opened. */
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    int guard = sched_setaffinity(0, sizeof only, &only) == 0 ? guard_install() : -1;
    if (guard < 0 || pass_descriptor(socket, guard) < 0)
        give_up(lap, FINISH_UNGUARDED);
}

static bool redirect(int stream, int descriptor) {
    return dup2(descriptor < 0 ? open("/dev/null", O_WRONLY | O_CLOEXEC) : descriptor, stream) >= 0;
}

/* `ends` has the command's own end of each of its descriptors. */
static void become(Race *race, Entrant *entrant, Child ends, int cpu) {
    Lap *lap = ends.lap;
    char **argv = calloc(entrant->argument_count + 1, sizeof *argv), *word = entrant->words;
    if (!argv)
        give_up(lap, FINISH_UNSTARTED);
    for (int i = 0; i < entrant->argument_count; i++, word += strlen(word) + 1)
        argv[i] = word;
    for (int i = 0; i < entrant->setting_count; i++, word += strlen(word) + 1)
        putenv(word);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int input = open(entrant->input, O_RDONLY | O_CLOEXEC);
    bool to_file = ends.output < 0 && *race->output;
    if (to_file)
        ends.output = open(race->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (!*argv || input < 0 || (to_file && ends.output < 0) || !redirect(STDIN_FILENO, input) ||
        !redirect(STDOUT_FILENO, ends.output) || !redirect(STDERR_FILENO, ends.errors) ||
        (*entrant->directory && chdir(entrant->directory) != 0))
        give_up(lap, FINISH_UNSTARTED);
    if (race->turn_ticks)
        enter_turns(lap, cpu, ends.guard);
    tie_to(ends.lifeline);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (race->turn_ticks)
        raise(SIGSTOP);
    lap->cpu = -clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
    lap->wall = -clock_seconds(CLOCK_MONOTONIC);
    execvp(*argv, argv);
    give_up(lap, FINISH_UNSTARTED);
}

void child_close(Child *child) {
    int *descriptors[] = {&child->output, &child->errors, &child->guard, &child->lifeline};
    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++) {
        if (*descriptors[i] >= 0)
            close(*descriptors[i]);
        *descriptors[i] = -1;
    }
}

Child child_start(Race *race, int index, int cpu) {
    Lap *lap = &race->laps[index];
    int output[2] = {-1, -1}, lifeline[2] = {-1, -1}, sockets[2] = {-1, -1};
    int errors = race->captures_errors ? memfd_create("errors", MFD_CLOEXEC) : -1;
    bool ready = (!race->captures_output || pipe2(output, O_CLOEXEC) == 0) &&
                 (race->lingers || pipe2(lifeline, O_CLOEXEC) == 0) &&
                 (!race->turn_ticks || !socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, sockets));
    if (errors >= 0)
        fcntl(errors, F_SETFL, O_APPEND);
    if (output[0] >= 0) {
        fcntl(output[0], F_SETFL, O_NONBLOCK);
        fcntl(output[0], F_SETPIPE_SZ, PIPE_BYTES);
    }
    Child ends = {0, output[1], errors, sockets[1], lifeline[0], lap, false};
    Child child = {ready ? fork() : -1, output[0], errors, -1, lifeline[1], lap,
                   race->drains_output};
    if (child.id == 0)
        become(race, &race->entrants[index], ends, cpu);
    if (child.id < 0) {
        *lap = (Lap){.finish = FINISH_UNSTARTED, .code = errno};
        child.id = 0;
    } else if (race->turn_ticks) {
        waitid(P_PID, child.id, &(siginfo_t){0}, WSTOPPED | WEXITED | WNOWAIT);
        child.guard = pass_descriptor(sockets[0], -1);
        if (child.guard < 0 && !lap->finish)
            lap->finish = FINISH_UNGUARDED;
    }
    ends.errors = sockets[0];
    child_close(&ends);
    return child;
}
