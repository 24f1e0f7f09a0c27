/* Interrupts each thread at random moments. A timer on a CPU clock fires only at the kernel's tick,
 * every few milliseconds, so this one runs on the wall clock, and a sample stands for the CPU time
 * that its thread has used since the last. */
#include "worker/sampler/sampler.h"

#include <abba.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

/* A program that loses the handler ignores it. */
enum { TICK_SIGNAL = SIGURG };
/* A sleeping thread is woken ever more seldom. */
enum { NAPS_A_DOUBLING = 4, MOST_DOUBLINGS = 5 };
/* Beside a longer period, the cost of an interrupt is slight. */
enum { CALIBRATING_TICKS = 9, LONGEST_CALIBRATED_NS = 1000000 };

static PER_THREAD struct {
    timer_t timer;
    volatile bool running;
    bool paused;
    int naps;
    uint64_t seed, draws;
    int64_t mark_ns, owed_ns;    /* the CPU clock at its last tick, and what no sample has yet */
    volatile int64_t handled_ns; /* in the handler, in all */
    struct itimerspec left;
} self;

/* Evenly spaced samples could fall in step with a loop. */
static void set_timer(void) {
    int doublings = self.naps / NAPS_A_DOUBLING;
    uint64_t period = (uint64_t)ledger->period_ns << doublings,
             ns = period / 2 + abba_random(self.seed, self.draws++) % period;
    struct timespec wait = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    timer_settime(self.timer, 0, &(struct itimerspec){.it_value = wait}, NULL);
}

/* Where the thread was. `asleep` tells that it was in a system call which the signal cut short. */
static void *interrupted_at(const ucontext_t *context, bool *asleep) {
#ifdef __x86_64__
    static const char system_call[] = {0x0f, 0x05};
    char *at = (char *)context->uc_mcontext.gregs[REG_RIP];
    long result = context->uc_mcontext.gregs[REG_RAX];
#else
    static const unsigned char system_call[] = {0x01, 0x00, 0x00, 0xd4};
    char *at = (char *)context->uc_mcontext.pc;
    long result = (long)context->uc_mcontext.regs[0];
#endif
    size_t size = sizeof system_call;
    *asleep = (*at == (char)*system_call && !memcmp(at, system_call, size)) ||
              (result == -EINTR && !memcmp(at - size, system_call, size));
    return at;
}

/* The work of a thread that has since gone to sleep is left to its next sample. */
static void on_tick(int signal, siginfo_t *cause, void *context) {
    (void)signal;
    if (cause->si_code != SI_TIMER || !self.running)
        return;
    int kept = errno, side = abba_sampler.side;
    bool asleep;
    void *at = interrupted_at(context, &asleep);
    int64_t start = nanoseconds(CLOCK_THREAD_CPUTIME_ID), used = start - self.mark_ns;
    bool only_woken = asleep && used < ledger->period_ns / 8;
    int64_t lost = only_woken || used < ledger->interrupt_ns ? used : ledger->interrupt_ns;
    self.owed_ns += used - lost;
    self.naps = !only_woken ? 0 : self.naps + (self.naps < NAPS_A_DOUBLING * MOST_DOUBLINGS);
    if (!asleep && side >= 0)
        stack_record(side, at, self.owed_ns);
    self.owed_ns = asleep ? self.owed_ns : 0;
    set_timer();
    self.mark_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    self.handled_ns += self.mark_ns - start;
    ADD(ledger->totals[own_side].sampler_ns, self.mark_ns - start + lost);
    errno = kept;
}

static void start_thread(void) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TICK_SIGNAL};
    event._sigev_un._tid = gettid();
    memset(&self, 0, sizeof self);
    if (timer_create(CLOCK_MONOTONIC, &event, &self.timer) != 0)
        return;
    sigset_t tick;
    sigemptyset(&tick);
    sigaddset(&tick, TICK_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &tick, NULL);
    self.seed = (uint64_t)nanoseconds(CLOCK_MONOTONIC);
    self.mark_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    self.running = true;
    set_timer();
}

static void end_thread(void *unused) {
    (void)unused;
    bool timed = self.running || self.paused;
    self.running = self.paused = false;
    int side = abba_sampler.side;
    if (timed && side >= 0)
        ADD(ledger->totals[side].tail_ns,
            self.owed_ns + nanoseconds(CLOCK_THREAD_CPUTIME_ID) - self.mark_ns);
    if (timed)
        timer_delete(self.timer);
}

/* A program that has a use for the signal keeps it, and is not sampled. */
void ticks_start(void) {
    struct sigaction theirs,
        ours = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    self.running = self.paused = false;
    sigaction(TICK_SIGNAL, NULL, &theirs);
    if (theirs.sa_handler != SIG_DFL && theirs.sa_handler != SIG_IGN &&
        theirs.sa_sigaction != on_tick)
        return;
    sigfillset(&ours.sa_mask);
    sigaction(TICK_SIGNAL, &ours, NULL);
    start_thread();
}

/* Spins until the next tick, and gives the CPU time that went missing around the handler. */
static int64_t await_tick(int64_t deadline) {
    int64_t handled = self.handled_ns, last = nanoseconds(CLOCK_THREAD_CPUTIME_ID), earlier = last;
    while (self.handled_ns == handled && last < deadline) {
        earlier = last;
        last = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    }
    return nanoseconds(CLOCK_THREAD_CPUTIME_ID) - earlier - (self.handled_ns - handled);
}

static int order_costs(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* In a virtual machine an interrupt can take tens of microseconds. */
void ticks_calibrate(void) {
    if (ledger->interrupt_ns || !self.running || ledger->period_ns > LONGEST_CALIBRATED_NS)
        return;
    int64_t start = nanoseconds(CLOCK_THREAD_CPUTIME_ID), costs[CALIBRATING_TICKS];
    for (int i = 0; i < CALIBRATING_TICKS; i++)
        costs[i] = await_tick(start + ledger->period_ns * 2 * CALIBRATING_TICKS);
    qsort(costs, CALIBRATING_TICKS, sizeof *costs, order_costs);
    __sync_bool_compare_and_swap(&ledger->interrupt_ns, 0, costs[CALIBRATING_TICKS / 2] | 1);
    self.mark_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    ADD(ledger->totals[own_side].sampler_ns, self.mark_ns - start - self.handled_ns);
}

void ticks_pause(void) {
    if (!self.running)
        return;
    self.running = false;
    self.paused = true;
    timer_settime(self.timer, 0, &(struct itimerspec){0}, &self.left);
}

void ticks_resume(void) {
    if (!self.paused)
        return;
    int kept = errno;
    self.paused = false;
    self.running = true;
    if (self.left.it_value.tv_nsec)
        timer_settime(self.timer, 0, &self.left, NULL);
    else
        set_timer();
    errno = kept;
}

/* Code that blocked the tick would have its time laid on the call that lets it through again. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORTED int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
    sigset_t others;
    struct sigaction action;
    if (self.running && set && how != SIG_UNBLOCK && sigismember(set, TICK_SIGNAL) == 1 &&
        sigaction(TICK_SIGNAL, NULL, &action) == 0 && action.sa_sigaction == on_tick) {
        others = *set;
        sigdelset(&others, TICK_SIGNAL);
        set = &others;
    }
    return NEXT(__typeof__(&pthread_sigmask), pthread_sigmask)(how, set, old);
}

EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
    int fault = pthread_sigmask(how, set, old);
    errno = fault ?: errno;
    return fault ? -1 : 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

typedef struct {
    void *(*run)(void *);
    void *argument;
} Errand;

static void *run_thread(void *data) {
    Errand errand = *(Errand *)data;
    void *result;
    free(data);
    ticks_start();
    pthread_cleanup_push(end_thread, NULL);
    result = errand.run(errand.argument);
    pthread_cleanup_pop(true);
    return result;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*run)(void *), void *argument) {
    __typeof__(&pthread_create) create = NEXT(__typeof__(&pthread_create), pthread_create);
    Errand *errand = ledger && ledger->period_ns ? malloc(sizeof *errand) : NULL;
    if (!errand)
        return create(thread, attributes, run, argument);
    *errand = (Errand){run, argument};
    int fault = create(thread, attributes, run_thread, errand);
    if (fault)
        free(errand);
    return fault;
}
