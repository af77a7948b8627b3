/* The launcher starts untrusted programs one at a time, watches them, and reaps them.
 *
 *     launcher [ROOT WRITABLE READ_ONLY...]      with arguments it first enters a jail
 *
 * Descriptor 0 is a SEQPACKET socket to the judge. Each request gets one final report. While a
 * program runs, the message "k" kills it and "p" asks for a RUNNING report. When the socket closes,
 * the launcher kills the program and ends.
 *
 * It must stay small: a program's peak memory starts from that of the process that spawned it.
 */
#include "launcher.h"
#include <linux/capability.h>
#include <poll.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/sysinfo.h>
#include <time.h>

#define SOCKET 0
#define KEPT_BYTES 32768    /* of each end of standard error: compilers lead with the cause, checkers end with it */
#define TICK_US 5000        /* between looks at a solution */
#define SLOW_TICK_US 40000  /* between looks at a process group, which means reading all of /proc */
#define MAX_WALL_FACTOR 5   /* a busy host stretches the wall limit, but only so far */
#define MAX_DESCRIPTORS 256 /* each can pin a pipe buffer, which resident memory does not show */

static struct {
    struct request request;
    char *folder, **argv, **envp, **grants;
    int streams[3]; /* the program's standard input, output and error */
    int errors;     /* our end of its standard error */
    int ruleset, pidfd, host_pid;
    pid_t pid;
    int64_t started_us;
    struct report report;
} run;

static struct {
    char head[KEPT_BYTES], ring[KEPT_BYTES];
    size_t length;
} errors;

/* Set by the child, which shares our memory until it executes the program. */
static const char *volatile failed_step;
static volatile int failed_errno;

void die(const char *what) {
    fprintf(stderr, "%s: %s\n", what, strerror(errno));
    _exit(1);
}

static int64_t clock_us(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) ? 0 : now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

static void note_failure(const char *step) {
    failed_errno = errno;
    failed_step = step;
}

/* ---- In the child: only system calls, and no return ---- */

static void require(long result, const char *step) {
    if (result < 0) {
        note_failure(step);
        _exit(127);
    }
}

static void limit(int resource, rlim_t value, const char *name) {
    require(setrlimit(resource, &(struct rlimit){value, value}), name);
}

static _Noreturn void become_program(bool signals_are_scoped) {
    const struct request *request = &run.request;
    for (int stream = 0; stream < 3; stream++) require(dup2(run.streams[stream], stream), "dup2");
    require(chdir(run.folder), run.folder);
    require(setpgid(0, 0), "setpgid");
    if (request->core >= 0) { /* only for steadier times, so it may fail */
        cpu_set_t cores;
        CPU_ZERO(&cores);
        CPU_SET(request->core, &cores);
        sched_setaffinity(0, sizeof cores, &cores);
    }

    limit(RLIMIT_CORE, 0, "the core limit");
    limit(RLIMIT_NOFILE, MAX_DESCRIPTORS, "the descriptor limit");
    limit(RLIMIT_STACK, request->stack_bytes, "the stack limit (is `ulimit -Hs` lower?)");
    limit(RLIMIT_FSIZE, request->file_bytes + 1, "the file size limit"); /* the extra byte shows an excess */
    limit(RLIMIT_CPU, request->cpu_us / 1000000 + 2, "the CPU limit");   /* backstop for the watch */
    /* Another backstop. It counts all threads of the user, so it starts from all threads of the host.
     * It may fail: then a lower limit is in force already. */
    struct sysinfo host;
    require(sysinfo(&host), "sysinfo");
    rlim_t threads = 4 * request->threads + (request->uid ? 0 : host.procs);
    setrlimit(RLIMIT_NPROC, &(struct rlimit){threads, threads});

    if (request->uid) {
        long id = request->uid;
        require(syscall(SYS_setgroups, 0, NULL), "setgroups");
        require(syscall(SYS_setresgid, id, id, id), "setresgid");
        require(syscall(SYS_setresuid, id, id, id), "setresuid");
    }
    /* Whoever we are now, we keep no capability, and no_new_privs stops exec from granting one. */
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[2] = {{0}};
    require(syscall(SYS_capset, &header, none), "capset");
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs");
    require(prctl(PR_SET_PDEATHSIG, SIGKILL), "pdeathsig"); /* after the change of uid, which clears it */
    require(landlock_enforce(run.ruleset), "Landlock");
    require(seccomp_enforce(request, signals_are_scoped), "seccomp");
    require(execve(run.argv[0], run.argv, run.envp), run.argv[0]);
    _exit(127);
}

/* ---- In the launcher ---- */

static __attribute__((noinline)) pid_t spawn(void) {
    bool signals_are_scoped = landlock_abi() >= 6;
    pid_t pid = vfork();
    if (pid == 0) become_program(signals_are_scoped);
    return pid;
}

/* Standard error is a pipe, not a file, so that a flood of debug output is dropped, not punished. */
static ssize_t keep_errors(void) {
    char chunk[KEPT_BYTES];
    ssize_t length = read(run.errors, chunk, sizeof chunk);
    for (ssize_t i = 0; i < length; i++, errors.length++)
        (errors.length < KEPT_BYTES ? errors.head : errors.ring)[errors.length % KEPT_BYTES] = chunk[i];
    return length;
}

static void send_report(enum state state) {
    char reason[512];
    struct iovec parts[5] = {{&run.report, sizeof run.report}};
    if (state == FAILED) {
        snprintf(reason, sizeof reason, "%s: %s", failed_step, strerror(failed_errno));
        parts[1] = (struct iovec){reason, strlen(reason)};
    } else if (state == FINISHED) {
        size_t length = errors.length, newest = length % KEPT_BYTES;
        parts[1] = (struct iovec){errors.head, length < KEPT_BYTES ? length : KEPT_BYTES};
        if (length > 2 * KEPT_BYTES) parts[2] = (struct iovec){"\n[...]\n", 7};
        if (length >= 2 * KEPT_BYTES) parts[3] = (struct iovec){errors.ring + newest, KEPT_BYTES - newest};
        if (length > KEPT_BYTES) parts[4] = (struct iovec){errors.ring, newest};
    }
    run.report.state = state;
    if (sendmsg(SOCKET, &(struct msghdr){.msg_iov = parts, .msg_iovlen = COUNT(parts)}, MSG_NOSIGNAL) < 0 &&
        state != RUNNING)
        die("report");
}

static bool output_exceeds(void) {
    struct stat output;
    if (run.streams[1] >= 0 && !fstat(run.streams[1], &output) && output.st_size > run.request.file_bytes)
        return true;
    return run.request.folder_bytes && folder_exceeds(run.folder, run.request.folder_bytes);
}

static enum stop look(void) {
    const struct request *request = &run.request;
    struct report *report = &run.report;
    struct usage now = {0};
    if (!run.host_pid) run.host_pid = host_pid_of(run.pidfd);
    if (!(request->may_fork ? measure_group : measure_process)(run.host_pid, &now)) {
        note_failure("reading /proc"); /* a program that we cannot see has no limits */
        return STOP_ASKED;
    }
    clockid_t cpu_clock;
    if (!request->may_fork && !clock_getcpuclockid(run.pid, &cpu_clock)) now.cpu_us = clock_us(cpu_clock);
    report->cpu_us = larger(report->cpu_us, now.cpu_us);
    report->memory_kib = larger(report->memory_kib, now.memory_kib);
    report->wall_us = clock_us(CLOCK_MONOTONIC) - run.started_us;

    if (report->cpu_us > request->cpu_us) return STOP_CPU;
    if (report->memory_kib > request->memory_kib) return STOP_MEMORY;
    if (now.threads > request->threads) return STOP_THREADS;
    if (output_exceeds()) return STOP_OUTPUT;
    if (report->wall_us <= request->wall_us) return NOT_STOPPED;
    /* Waiting for a core is the host's doing, not the program's. */
    bool late = report->wall_us - queued_us(run.host_pid) > request->wall_us;
    return late || report->wall_us > MAX_WALL_FACTOR * request->wall_us ? STOP_WALL : NOT_STOPPED;
}

static enum stop watch(void) {
    struct pollfd events[] = {{run.pidfd, POLLIN, 0}, {run.errors, POLLIN, 0}, {SOCKET, POLLIN, 0}};
    int64_t tick_us = run.request.may_fork ? SLOW_TICK_US : TICK_US, next_look = run.started_us + tick_us;
    for (;;) {
        int64_t wait_us = larger(0, next_look - clock_us(CLOCK_MONOTONIC));
        if (poll(events, COUNT(events), (wait_us + 999) / 1000) < 0) continue;
        if (events[0].revents) return NOT_STOPPED;
        if (events[1].revents && keep_errors() == 0) events[1].fd = -1;
        char message = 0;
        if (events[2].revents && (recv(SOCKET, &message, 1, 0) != 1 || message != 'p')) return STOP_ASKED;
        if (message || clock_us(CLOCK_MONOTONIC) >= next_look) {
            enum stop stop = look();
            if (stop) return stop;
            next_look = clock_us(CLOCK_MONOTONIC) + tick_us;
        }
        if (message) {
            run.report.queued_us = queued_us(run.host_pid);
            send_report(RUNNING);
        }
    }
}

/* Nothing can leave the process group, and orphans come to us, so nothing outlives this. */
static void kill_and_reap(void) {
    kill(-run.pid, SIGKILL);             /* the leader is not reaped yet, so the id is still its own */
    if (getpid() == 1) kill(-1, SIGKILL); /* outside the jail this would kill all that the user runs */
    int64_t cpu_us = 0;
    struct rusage used;
    int status;
    for (pid_t pid; (pid = wait4(-1, &status, __WALL, &used)) > 0 || errno == EINTR;) {
        if (pid < 0) continue;
        if (pid == run.pid) run.report.wait_status = status;
        cpu_us += (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000LL + used.ru_utime.tv_usec +
                  used.ru_stime.tv_usec;
        run.report.memory_kib = larger(run.report.memory_kib, used.ru_maxrss);
    }
    run.report.cpu_us = larger(run.report.cpu_us, cpu_us);
    run.report.wall_us = clock_us(CLOCK_MONOTONIC) - run.started_us;
}

static void close_if_open(int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

static void serve(void) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) || fcntl(ends[0], F_SETFL, O_NONBLOCK)) die("pipe");
    run.errors = ends[0];
    run.streams[2] = ends[1];
    if (run.streams[1] < 0) run.streams[1] = fcntl(ends[1], F_DUPFD_CLOEXEC, 3);
    errors.length = 0;
    failed_step = NULL;

    const char *culprit;
    run.ruleset = landlock_ruleset(run.grants, run.request.may_fork, &culprit);
    run.started_us = clock_us(CLOCK_MONOTONIC);
    if (run.ruleset < 0) note_failure(culprit);
    else if ((run.pid = spawn()) < 0) note_failure("vfork");

    /* A pipe must end when the program closes it. A file is kept, to watch its size. */
    struct stat output;
    if (fstat(run.streams[1], &output) || !S_ISREG(output.st_mode)) close_if_open(&run.streams[1]);
    close_if_open(&run.streams[0]);
    close_if_open(&run.streams[2]);

    if (run.pid > 0) {
        run.pidfd = syscall(SYS_pidfd_open, run.pid, 0);
        if (run.pidfd < 0) note_failure("pidfd_open");
        else run.report.stop = watch();
        kill_and_reap();
        while (keep_errors() > 0) continue;
        if (!run.report.stop && output_exceeds()) run.report.stop = STOP_OUTPUT;
        close_if_open(&run.pidfd);
    }
    close_if_open(&run.streams[1]);
    close_if_open(&run.errors);
    close_if_open(&run.ruleset);
    send_report(failed_step ? FAILED : FINISHED);
}

/* Waits for the next request and unpacks it into `run`. False once the judge has gone. */
static bool receive(void) {
    static char text[65536], *strings[4096];
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(2 * sizeof(int))];
    } control;
    memset(&run, 0, sizeof run);
    struct iovec parts[] = {{&run.request, sizeof run.request}, {text, sizeof text}};
    struct msghdr message;
    ssize_t length;
    do { /* a one-byte message was meant for a run that has ended */
        message = (struct msghdr){.msg_iov = parts, .msg_iovlen = COUNT(parts),
                                  .msg_control = &control, .msg_controllen = sizeof control};
        length = recvmsg(SOCKET, &message, MSG_CMSG_CLOEXEC);
    } while (length == 1);
    if (length <= 0) return false;

    errno = EINVAL;
    struct cmsghdr *descriptors = CMSG_FIRSTHDR(&message);
    length -= sizeof run.request;
    if (!descriptors || message.msg_flags & (MSG_TRUNC | MSG_CTRUNC) || length <= 0 || text[length - 1])
        die("request");
    run.streams[1] = -1;
    memcpy(run.streams, CMSG_DATA(descriptors), descriptors->cmsg_len - CMSG_LEN(0));

    run.folder = text;
    char *next = text + strlen(text) + 1, **slot = strings;
    char ***lists[] = {&run.argv, &run.envp, &run.grants};
    int64_t counts[] = {run.request.argc, run.request.envc, run.request.grantc};
    for (size_t list = 0; list < COUNT(lists); list++) {
        *lists[list] = slot;
        for (int64_t i = 0; i < counts[list]; i++, next += strlen(next) + 1) {
            if (next >= text + length || slot + COUNT(lists) >= strings + COUNT(strings)) die("request");
            *slot++ = next;
        }
        *slot++ = NULL;
    }
    return true;
}

int main(int argc, char **argv) {
    /* Programs inherit ignored and blocked signals, and the judge may have either. */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    umask(022);

    if (landlock_abi() < 1) die("Landlock is not available");
    /* Inherited: if the host runs out of memory, the kernel kills a program before it kills the site. */
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score < 0 || write(score, "1000", 4) < 0) perror("oom_score_adj");
    close_if_open(&score);
    usage_open_proc();
    if (argc > 2) enter_jail(argv[1], argv[2], argv + 3);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1)) die("subreaper");

    if (send(SOCKET, "ready", 5, MSG_NOSIGNAL) < 0) die("greeting");
    while (receive()) serve();
    return 0;
}
