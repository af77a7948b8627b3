/* The system calls that a program may make. Any other fails with ENOSYS, and a listed call with the
 * wrong arguments fails with EPERM. Nothing is killed: runtimes probe for what they can do without,
 * and a beginner's system("pause") should not turn a right answer into a crash.
 *
 * Never allow these, whatever a runtime asks for:
 *   chmod, chown, utime, xattr, truncate  Landlock does not see them, or not on every kernel
 *   memfd, SysV shm, io_uring, fallocate  they hold memory or disk that the watch does not see
 *   setsid, setpgid                       they leave the process group that is killed after a run
 *   clone3, openat2                       their flags lie in memory, which a filter cannot read
 *   timer_create                          it can send SIGKILL, which we read as the host's doing
 */
#include "launcher.h"
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64 /* x32 calls have other numbers, so none is on the lists */
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#error "The sandbox supports x86-64 and aarch64 only"
#endif

#define CALL_CLOSE_RANGE 436
#define CALL_FACCESSAT2 439

static const int for_all[] = {
    /* descriptors */
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close,
    CALL_CLOSE_RANGE, SYS_dup, SYS_dup3, SYS_pipe2, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_fadvise64,
    SYS_ppoll, SYS_pselect6, SYS_eventfd2, SYS_sendfile,
    /* paths, without changing them */
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, CALL_FACCESSAT2, SYS_readlinkat, SYS_getdents64,
    SYS_getcwd, SYS_chdir, SYS_fchdir,
    /* memory */
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier,
    /* its own signals and threads */
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait,
    SYS_sigaltstack, SYS_setitimer, SYS_restart_syscall, SYS_futex, SYS_set_robust_list, SYS_set_tid_address,
    SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu,
    /* time and identity */
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getrusage, SYS_getrlimit, SYS_sysinfo, SYS_uname, SYS_getrandom, SYS_getpid, SYS_getppid, SYS_gettid,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    /* Landlock decides what may be executed */
    SYS_execve, SYS_exit, SYS_exit_group,
#ifdef __x86_64__
    SYS_arch_prctl, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_stat, SYS_lstat, SYS_access, SYS_readlink,
    SYS_creat, SYS_alarm, SYS_pause, SYS_time,
#endif
};

static const int for_tools[] = {
    SYS_wait4, SYS_waitid, SYS_mkdirat, SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_umask, SYS_getpgid,
    SYS_getgroups, SYS_statfs, SYS_fstatfs,
    SYS_recvfrom, /* how Rust hears of a failed exec */
#ifdef __x86_64__
    SYS_fork, SYS_vfork, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_getpgrp,
#endif
};

static struct sock_filter code[512];
static unsigned short length;

/* A rule is `begin`, then checks that may refuse, then `end`. */
static void emit(int operation, uint32_t value, int if_true, int if_false) {
    code[length++] = (struct sock_filter){operation, if_true, if_false, value};
}
static void finish(uint32_t action) { emit(BPF_RET | BPF_K, action, 0, 0); }
static void refuse(void) { finish(SECCOMP_RET_ERRNO | EPERM); }
static void load(size_t offset) { emit(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0); }
static void skip_if(uint32_t value, int equal, int different) {
    emit(BPF_JMP | BPF_JEQ | BPF_K, value, equal, different);
}

/* Its low half. Unless noted, the kernel ignores the rest of each argument that we look at. */
static void load_argument(int index) { load(offsetof(struct seccomp_data, args) + 8 * index); }

static int begin(int call) {
    skip_if(call, 0, 0);
    return length;
}

static void end(int start) {
    finish(SECCOMP_RET_ALLOW);
    code[start - 1].jf = length - start;
}

static void allow_each(const int *calls, int count) { /* at most 255: a jump is one byte */
    for (int i = 0; i < count; i++) skip_if(calls[i], count - i - 1, i == count - 1);
    finish(SECCOMP_RET_ALLOW);
}

static void require_among(int index, const uint32_t *values, int count) {
    load_argument(index);
    for (int i = 0; i < count; i++) skip_if(values[i], count - i, 0);
    refuse();
}
#define REQUIRE_AMONG(index, ...) \
    require_among(index, (uint32_t[]){__VA_ARGS__}, COUNT(((uint32_t[]){__VA_ARGS__})))

static void check_bits(int index, uint32_t mask, uint32_t bits, bool wanted) {
    load_argument(index);
    emit(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
    skip_if(bits, wanted, !wanted);
    refuse();
}
static void require_bits(int index, uint32_t mask, uint32_t bits) { check_bits(index, mask, bits, true); }
static void refuse_bits(int index, uint32_t mask, uint32_t bits) { check_bits(index, mask, bits, false); }

static void allow_open(int call, int flags) {
    int rule = begin(call);
    refuse_bits(flags, O_TMPFILE, O_TMPFILE); /* a file without a name escapes the folder's cap */
    refuse_bits(flags, O_ACCMODE, O_ACCMODE); /* "neither read nor write", which Landlock lets pass */
    refuse_bits(flags, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC); /* empties a file before Landlock ABI 3 */
    end(rule);
}

static void allow_signal(int call, int number, bool to_any) {
    int rule = begin(call);
    if (!to_any) {
        REQUIRE_AMONG(0, getpid());
        refuse_bits(number, ~0u, SIGKILL); /* so that a SIGKILL is never the program's own doing */
    }
    end(rule);
}

/* Contestants raise their stack limit, and some languages throw if that fails. The stack already is as
 * large as the problem allows, so such a call succeeds and changes nothing. */
static void allow_own_limits(void) {
    int rule = begin(SYS_prlimit64);
    REQUIRE_AMONG(0, 0);
    load_argument(2); /* the new limit: a pointer, so both halves count */
    skip_if(0, 0, 3);
    load(offsetof(struct seccomp_data, args[2]) + 4);
    skip_if(0, 0, 1);
    finish(SECCOMP_RET_ALLOW); /* it only asks */
    load_argument(1);
    skip_if(RLIMIT_STACK, 0, 1);
    finish(SECCOMP_RET_ERRNO | 0);
    /* Not the CPU limit, whose end is a SIGKILL. */
    REQUIRE_AMONG(1, RLIMIT_NOFILE, RLIMIT_AS, RLIMIT_DATA, RLIMIT_RSS, RLIMIT_CORE, RLIMIT_NPROC, RLIMIT_FSIZE);
    end(rule);
}

int seccomp_enforce(const struct request *request, bool signals_are_scoped) {
    bool may_fork = request->may_fork;
    length = 0;
    load(offsetof(struct seccomp_data, arch));
    skip_if(ARCHITECTURE, 1, 0);
    finish(SECCOMP_RET_KILL_PROCESS);
    load(offsetof(struct seccomp_data, nr));

    allow_each(for_all, COUNT(for_all));
    if (may_fork) allow_each(for_tools, COUNT(for_tools));
    allow_open(SYS_openat, 2);
#ifdef __x86_64__
    allow_open(SYS_open, 1);
#endif
    allow_own_limits();
    allow_signal(SYS_kill, 1, may_fork && signals_are_scoped);
    allow_signal(SYS_tgkill, 2, may_fork && signals_are_scoped);

    /* Denying fork is what makes the time right: a child's time can vanish from wait4. */
    int rule = begin(SYS_clone);
    uint32_t escapes = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER |
                       CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT;
    uint32_t thread = may_fork ? 0 : CLONE_THREAD | CLONE_FILES;
    require_bits(0, escapes | thread, thread);
    end(rule);

    rule = begin(SYS_mmap); /* shared anonymous pages stay allocated after they stop being resident */
    refuse_bits(3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS);
    refuse_bits(3, MAP_HUGETLB, MAP_HUGETLB); /* reserved huge pages never count as resident */
    end(rule);

    rule = begin(SYS_fcntl); /* no owner to signal, no lease, no lock, no larger pipe */
    REQUIRE_AMONG(1, F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL);
    end(rule);

    rule = begin(SYS_ioctl);
    REQUIRE_AMONG(1, TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX);
    end(rule);

    rule = begin(SYS_prctl);
    REQUIRE_AMONG(0, PR_SET_NAME, PR_GET_NAME);
    end(rule);

    if (may_fork || request->may_pair) { /* not for all: the watch does not see a socket's buffer */
        rule = begin(SYS_socketpair);
        REQUIRE_AMONG(0, AF_UNIX);
        end(rule);
    }

    finish(SECCOMP_RET_ERRNO | ENOSYS);
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &(struct sock_fprog){length, code});
}
