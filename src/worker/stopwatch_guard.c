/* Keeps two commands that take turns from touching anything that they share. The kernel holds each
 * doubtful system call until it is answered, so a command is caught before its first write. */
#include "worker/stopwatch.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define ARCHITECTURE 0
#endif

typedef struct {
    const char *deed;
    unsigned number;
    int flags; /* of a call that opens: which argument has them, after the path; otherwise 0 */
} Call;

#define WRITES(name) \
    { "changes files", SYS_##name, 0 }

static const Call calls[] = {
    {"writes to", SYS_openat, 2},
#ifdef SYS_open
    {"writes to", SYS_open, 1},
    WRITES(creat),
    WRITES(rename),
    WRITES(unlink),
    WRITES(link),
    WRITES(symlink),
    WRITES(mkdir),
    WRITES(rmdir),
    WRITES(mknod),
    WRITES(chmod),
    WRITES(chown),
    WRITES(lchown),
    WRITES(utime),
    WRITES(utimes),
    WRITES(futimesat),
#endif
    WRITES(renameat),
    WRITES(renameat2),
    WRITES(unlinkat),
    WRITES(linkat),
    WRITES(symlinkat),
    WRITES(mkdirat),
    WRITES(mknodat),
    WRITES(truncate),
    WRITES(fchmod),
    WRITES(fchmodat),
    WRITES(fchown),
    WRITES(fchownat),
    WRITES(utimensat),
    WRITES(setxattr),
    WRITES(lsetxattr),
    WRITES(fsetxattr),
    WRITES(removexattr),
    WRITES(lremovexattr),
    WRITES(fremovexattr),
    {"may change files", SYS_openat2, 0},
    {"may change files", SYS_open_by_handle_at, 0},
    {"may change files", SYS_io_uring_setup, 0},
    {"locks a file", SYS_flock, 0},
    {"shares memory", SYS_shmget, 0},
    {"takes a semaphore", SYS_semget, 0},
    {"uses a socket", SYS_bind, 0},
    {"uses a socket", SYS_connect, 0},
    {"leaves its process group", SYS_setsid, 0},
    {"leaves its process group", SYS_setpgid, 0},
    {"chooses its own CPUs", SYS_sched_setaffinity, 0},
};

enum { CALLS = sizeof calls / sizeof *calls };

#define LOAD(offset) ((struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset))
#define UNLESS(test, value, skip) ((struct sock_filter)BPF_JUMP(BPF_JMP | (test), value, 0, skip))
#define RETURN(action) ((struct sock_filter)BPF_STMT(BPF_RET | BPF_K, action))

int guard_install(void) {
    struct sock_filter code[4 + 5 * CALLS], *at = code;
    *at++ = LOAD(offsetof(struct seccomp_data, arch));
    *at++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ, ARCHITECTURE, 1, 0);
    *at++ = RETURN(SECCOMP_RET_USER_NOTIF);
    *at++ = LOAD(offsetof(struct seccomp_data, nr));
    for (const Call *call = calls; call < calls + CALLS; call++) {
        *at++ = UNLESS(BPF_JEQ, call->number, call->flags ? 4 : 1);
        if (call->flags) {
            *at++ = LOAD(offsetof(struct seccomp_data, args) + call->flags * sizeof(uint64_t));
            *at++ = UNLESS(BPF_JSET, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 1);
        }
        *at++ = RETURN(SECCOMP_RET_USER_NOTIF);
        if (call->flags)
            *at++ = RETURN(SECCOMP_RET_ALLOW);
    }
    *at++ = RETURN(SECCOMP_RET_ALLOW);
    if (!ARCHITECTURE || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return -1;
    /* Without SPEC_ALLOW, older kernels slow a filtered process's every store. */
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                        &(struct sock_fprog){(unsigned short)(at - code), code});
}

/* What cannot be read is left as it was. */
static void peek(pid_t process, uint64_t address, void *into, size_t size) {
    char path[NAME_SIZE];
    snprintf(path, sizeof path, "/proc/%d/mem", process);
    int memory = open(path, O_RDONLY | O_CLOEXEC);
    if (memory >= 0 && pread(memory, into, size, (off_t)address) < 0)
        memset(into, 0, size);
    if (memory >= 0)
        close(memory);
}

static bool is_sink(const char *path) {
    static const char *const sinks[] = {"/dev/null", "/dev/zero", "/dev/tty", "/dev/stdout",
                                        "/dev/stderr"};
    for (size_t i = 0; i < sizeof sinks / sizeof *sinks; i++)
        if (strcmp(path, sinks[i]) == 0)
            return true;
    return false;
}

/* The C library knocks at a name server's socket whether or not there is one. */
static bool connects_to_nothing(const struct seccomp_notif *request) {
    struct sockaddr_un address = {0};
    peek((pid_t)request->pid, request->data.args[1], &address, sizeof address - 1);
    return address.sun_family == AF_UNIX && *address.sun_path == '/' &&
           access(address.sun_path, F_OK) != 0;
}

bool guard_answer(int guard, char deed[TEXT_SIZE]) {
    struct seccomp_notif request = {0};
    /* A signal withdraws a request, which is then made again. */
    if (ioctl(guard, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0)
        return true;
    Call call = {"is built for another architecture", 0, 0};
    for (size_t i = 0; i < CALLS && request.data.arch == ARCHITECTURE; i++)
        call = calls[i].number == (unsigned)request.data.nr ? calls[i] : call;
    char path[TEXT_SIZE / 4] = "";
    if (call.flags)
        peek((pid_t)request.pid, request.data.args[call.flags - 1], path, sizeof path - 1);
    struct seccomp_notif_resp go = {.id = request.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if ((is_sink(path) || (call.number == SYS_connect && connects_to_nothing(&request))) &&
        (ioctl(guard, SECCOMP_IOCTL_NOTIF_SEND, &go) == 0 ||
         ioctl(guard, SECCOMP_IOCTL_NOTIF_ID_VALID, &request.id) != 0))
        return true;
    snprintf(deed, TEXT_SIZE, "%s%s%s", call.deed, call.flags ? " " : "",
             call.flags && !*path ? "a file" : path);
    return false;
}
