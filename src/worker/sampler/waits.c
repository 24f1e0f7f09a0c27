/* A signal ends these waits early, whatever its handler asks for, or wakes a thread that has
 * nothing to show. So a thread's timer stands still during them. */
#include "worker/sampler/sampler.h"

/* None takes more than six arguments, and each of those fits an integer register. */
typedef long Wait(long, long, long, long, long, long);

#define UNDISTURBED(name)                                                     \
    EXPORTED Wait undisturbed_##name __asm__(#name);                          \
    long undisturbed_##name(long a, long b, long c, long d, long e, long f) { \
        ticks_pause();                                                        \
        long result = NEXT(Wait *, name)(a, b, c, d, e, f);                   \
        ticks_resume();                                                       \
        return result;                                                        \
    }

UNDISTURBED(sleep)
UNDISTURBED(usleep)
UNDISTURBED(nanosleep)
UNDISTURBED(clock_nanosleep)
UNDISTURBED(thrd_sleep)
UNDISTURBED(pause)
UNDISTURBED(poll)
UNDISTURBED(__poll_chk)
UNDISTURBED(ppoll)
UNDISTURBED(__ppoll_chk)
UNDISTURBED(select)
UNDISTURBED(pselect)
UNDISTURBED(epoll_wait)
UNDISTURBED(epoll_pwait)
UNDISTURBED(epoll_pwait2)
UNDISTURBED(sigsuspend)
UNDISTURBED(sigtimedwait)
UNDISTURBED(sigwait)
UNDISTURBED(sigwaitinfo)
UNDISTURBED(sem_timedwait)
UNDISTURBED(sem_clockwait)
UNDISTURBED(semop)
UNDISTURBED(semtimedop)
UNDISTURBED(msgrcv)
UNDISTURBED(msgsnd)
UNDISTURBED(accept)
UNDISTURBED(accept4)
UNDISTURBED(connect)
UNDISTURBED(recv)
UNDISTURBED(__recv_chk)
UNDISTURBED(recvfrom)
UNDISTURBED(recvmsg)
UNDISTURBED(waitpid)
UNDISTURBED(wait3)
UNDISTURBED(wait4)
UNDISTURBED(pthread_join)
