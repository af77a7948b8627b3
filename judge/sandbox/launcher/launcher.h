/* What the launcher's parts share. `protocol.py` holds the Python side of the two messages. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Followed by NUL-terminated strings: the working folder, argv, the environment, then the grants.
 * It carries standard input and, unless that is to join standard error, standard output. */
struct request {
    int64_t may_fork; /* a compiler or a script, not a solution */
    int64_t may_pair; /* make a pair of sockets, which cannot be connected elsewhere */
    int64_t uid;      /* 0: keep ours */
    int64_t core;     /* -1: any */
    int64_t cpu_us, wall_us, memory_kib, stack_bytes, file_bytes, threads;
    int64_t folder_bytes; /* 0: the working folder is not writable, so it is not watched */
    int64_t argc, envc, grantc;
};

enum state { FINISHED, RUNNING, FAILED };
enum stop { NOT_STOPPED, STOP_CPU, STOP_WALL, STOP_MEMORY, STOP_OUTPUT, STOP_THREADS, STOP_ASKED };

/* Followed by the kept part of standard error or, if FAILED, by the reason. */
struct report {
    int64_t state, stop, wait_status;
    int64_t cpu_us, wall_us, memory_kib;
    int64_t queued_us; /* time spent ready to run, but waiting for a core */
};

struct usage {
    int64_t cpu_us, memory_kib, threads;
};

/* launcher.c */
_Noreturn void die(const char *what);

/* jail.c: returns in a child that is pid 1 of the new namespaces. */
void enter_jail(const char *root, const char *writable, char **read_only);

/* landlock.c: a grant is one letter (see `rights_for`), then a path. */
long landlock_abi(void);
int landlock_ruleset(char **grants, bool may_fork, const char **culprit);
int landlock_enforce(int ruleset);

/* seccomp.c */
int seccomp_enforce(const struct request *request, bool signals_are_scoped);

/* usage.c: its pids are those of the host, which differ from ours in the jail. */
void usage_open_proc(void);
int host_pid_of(int pidfd);
bool measure_process(int host_pid, struct usage *total);
bool measure_group(int host_pid, struct usage *total);
int64_t queued_us(int host_pid);
bool folder_exceeds(const char *path, int64_t bytes);
