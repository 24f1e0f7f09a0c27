/* Runs one command, or two in turns, and times them. */
#include "worker/stopwatch.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A tick lasts at least this many times as long as its look. */
enum { TICK_OVER_LOOK = 5, KEPT_ERROR_BYTES = 1 << 22 };

static int signals;

static void quit(void) {
    offspring_end();
    _exit(EXIT_SUCCESS);
}

static void take_signals(Race *race) {
    for (struct signalfd_siginfo heard; read(signals, &heard, sizeof heard) > 0;) {
        if (heard.ssi_signo != SIGCHLD && heard.ssi_signo != SIGCONT)
            quit();
        race->suspended |= heard.ssi_signo == SIGCONT;
    }
}

/* FNV-1a. Says whether there was any. */
static bool take_output(Child *child) {
    unsigned char bytes[1 << 14];
    ssize_t length = child->output < 0 ? -1 : read(child->output, bytes, sizeof bytes);
    if (child->drains && length > 0)
        return true;
    uint64_t hash = child->lap->output_hash;
    for (ssize_t i = 0; i < length; i++)
        hash = (hash ^ bytes[i]) * 0x100000001b3U;
    child->lap->output_hash = hash;
    child->lap->output_bytes += length > 0 ? length : 0;
    if (length == 0) {
        close(child->output);
        child->output = -1;
    }
    return length > 0;
}

/* Keeps the end of them, and no flood. */
static void take_errors(Child *child) {
    off_t size = child->errors < 0 ? 0 : lseek(child->errors, 0, SEEK_END);
    if (size <= 0 || (child->id && size < KEPT_ERROR_BYTES))
        return;
    ssize_t length = pread(child->errors, child->lap->text, TEXT_SIZE - 1,
                           size < TEXT_SIZE ? 0 : size - TEXT_SIZE + 1);
    child->lap->text[length > 0 && ftruncate(child->errors, 0) == 0 ? length : 0] = '\0';
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static void reap(Child *child) {
    Lap *lap = child->lap;
    double now = clock_seconds(CLOCK_MONOTONIC);
    int status = 0;
    struct rusage usage;
    /* In turns, any other may be the other entrant. Alone, it is an orphan, whom a script may be
     * waiting to see gone. */
    pid_t reaped = 0;
    do
        reaped = wait4(child->guard < 0 ? -1 : child->id, &status, WNOHANG | WUNTRACED, &usage);
    while (reaped > 0 && reaped != child->id);
    if (reaped <= 0)
        return;
    if (WIFSTOPPED(status)) {
        if (WSTOPSIG(status) == SIGTTIN || WSTOPSIG(status) == SIGTTOU)
            lap->finish = FINISH_TERMINAL;
        return;
    }
    child->id = 0;
    if (lap->finish)
        return;
    lap->finish = WIFSIGNALED(status) ? FINISH_CRASHED : FINISH_EXITED;
    lap->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    lap->wall += now;
    lap->user = seconds_of(usage.ru_utime);
    lap->cpu += lap->user + seconds_of(usage.ru_stime);
    lap->peak_bytes = 1024.0 * (double)usage.ru_maxrss;
    lap->faults = usage.ru_minflt + usage.ru_majflt;
    lap->switches = usage.ru_nvcsw + usage.ru_nivcsw;
}

/* Serves a child until that time, or until its lap is over. */
static void attend(Race *race, Child *child, double until) {
    for (double left; !child->lap->finish && (left = until - clock_seconds(CLOCK_MONOTONIC)) > 0;) {
        struct pollfd watched[] = {{SOCKET_FD, POLLRDHUP, 0},
                                   {signals, POLLIN, 0},
                                   {child->output, POLLIN, 0},
                                   {child->guard, POLLIN, 0}};
        struct timespec wait = {(time_t)left, (long)(1e9 * (left - floor(left)))};
        ppoll(watched, sizeof watched / sizeof *watched, &wait, NULL);
        if (watched[0].revents)
            quit();
        if (watched[1].revents)
            take_signals(race);
        reap(child);
        if (watched[2].revents)
            take_output(child);
        if (watched[3].revents & POLLIN && !guard_answer(child->guard, child->lap->text))
            child->lap->finish = FINISH_INTERFERES;
    }
}

/* Processes change while they are read, so anything unusual must be seen twice. A command that the
 * guard is holding has not chosen to wait. */
static void look_at(const Child *child, bool in_turns) {
    int runnable = offspring_runnable(child->id, in_turns);
    if (runnable != 1 && (runnable != offspring_runnable(child->id, in_turns) ||
                          poll(&(struct pollfd){child->guard, POLLIN, 0}, 1, 0) > 0))
        return;
    siginfo_t ended = {0};
    waitid(P_PID, child->id, &ended, WEXITED | WNOHANG | WNOWAIT);
    child->lap->looks++;
    child->lap->idle_looks += runnable == 0 && !ended.si_pid;
    child->lap->parallel_looks += runnable == 2;
}

/* Gives it that many ticks, whose lengths vary so that they keep step with nothing else here. */
static void run_ticks(Race *race, Child *child, double ticks, double *used) {
    double start = clock_seconds(CLOCK_MONOTONIC), now = start, looking = 0;
    for (int64_t tick = 0; (double)tick < ticks && !child->lap->finish; tick++) {
        double jitter = 0.5 + (double)(abba_random(race->seed++, 0) >> 11) * 0x1p-53;
        double length = race->watched ? fmax(TICK_SECONDS, TICK_OVER_LOOK * looking) * jitter : 0.1;
        attend(race, child, fmin(now + length, start + race->timeout - *used));
        now = clock_seconds(CLOCK_MONOTONIC);
        if (!child->lap->finish && *used + now - start >= race->timeout && !race->suspended)
            child->lap->finish = FINISH_TIMED_OUT;
        if (race->suspended)
            break;
        looking = -clock_seconds(CLOCK_THREAD_CPUTIME_ID);
        if (race->watched && !child->lap->finish)
            look_at(child, race->turn_ticks);
        looking += clock_seconds(CLOCK_THREAD_CPUTIME_ID);
        take_errors(child);
    }
    *used += now - start;
}

static int choose_cpu(uint64_t seed) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return sched_getcpu();
    int cpu = 0;
    for (uint64_t skip = abba_random(seed, 1) % CPU_COUNT(&allowed);; cpu++)
        if (CPU_ISSET(cpu, &allowed) && skip-- == 0)
            return cpu;
}

static bool spoils_turns(const Lap *lap) {
    return lap->finish && lap->finish != FINISH_EXITED && lap->finish != FINISH_CRASHED;
}

static void take_turns(Race *race, Child *children) {
    const Lap *laps = race->laps;
    double used[2] = {0, 0};
    uint64_t seed = race->seed;
    for (int i = 0; !(laps[0].finish && laps[1].finish) && !spoils_turns(&laps[0]) &&
                    !spoils_turns(&laps[1]) && !race->suspended;
         i = 1 - i) {
        pid_t group = children[i].id;
        if (!group)
            continue;
        /* Each turn is as long as the other's, or one would draw ahead and end alone. */
        race->seed = i && children[0].id ? seed : race->seed;
        seed = race->seed;
        kill(-group, SIGCONT);
        run_ticks(race, &children[i], race->turn_ticks, &used[i]);
        if (!laps[1 - i].finish)
            kill(-group, SIGSTOP);
    }
}

static void run_race(Race *race) {
    Child children[2];
    int count = race->turn_ticks ? 2 : 1, cpu = choose_cpu(race->seed);
    take_signals(race);
    race->suspended = false;
    for (int i = 0; i < count; i++) {
        race->laps[i] = (Lap){.output_hash = 0xcbf29ce484222325U};
        children[i] = child_start(race, i, cpu);
    }
    if (race->turn_ticks)
        take_turns(race, children);
    /* One alone runs to its end even so, since it may be in the middle of writing. */
    bool suspended = race->suspended;
    for (double used = 0; !race->turn_ticks && !race->laps[0].finish; used = 0) {
        race->suspended = false;
        run_ticks(race, &children[0], INFINITY, &used);
        suspended |= race->suspended;
    }
    race->suspended = suspended;
    bool left = (!race->lingers || spoils_turns(&race->laps[0])) && offspring_end();
    for (int i = 0; i < count; i++) {
        children[i].id = 0;
        while (take_output(&children[i]))
            continue;
        take_errors(&children[i]);
        child_close(&children[i]);
        race->laps[i].left_processes = left;
    }
}

int stopwatch_main(void) {
    Race *race = mmap(NULL, sizeof *race, PROT_READ | PROT_WRITE, MAP_SHARED, EXCHANGE_FD, 0);
    if (race == MAP_FAILED) {
        fputs("abba-worker is started by abba, not by hand\n", stderr);
        return 2;
    }
    close(EXCHANGE_FD);
    fcntl(SOCKET_FD, F_SETFD, FD_CLOEXEC);
    /* Its own group keeps the terminal's Ctrl-C and Ctrl-Z from it. */
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    static const int numbers[] = {SIGCHLD, SIGCONT, SIGTERM, SIGINT, SIGHUP};
    sigset_t heard;
    sigemptyset(&heard);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&heard, numbers[i]);
    sigprocmask(SIG_BLOCK, &heard, NULL);
    signals = signalfd(-1, &heard, SFD_NONBLOCK | SFD_CLOEXEC);
    for (char byte;;) {
        struct pollfd watched[] = {{SOCKET_FD, POLLIN, 0}, {signals, POLLIN, 0}};
        poll(watched, sizeof watched / sizeof *watched, -1);
        take_signals(race);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        if (!watched[0].revents)
            continue;
        if (read(SOCKET_FD, &byte, 1) != 1)
            quit();
        run_race(race);
        send(SOCKET_FD, &byte, 1, MSG_NOSIGNAL);
    }
}
