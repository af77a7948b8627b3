/* What a running program uses, read from the host's /proc and from its working folder. */
#include "launcher.h"
#include <ctype.h>
#include <dirent.h>
#include <ftw.h>
#include <stdarg.h>

#define MAX_FOLDER_ENTRIES 4096

static int proc = -1; /* opened before the jail, which has no /proc; closed on exec */

void usage_open_proc(void) {
    proc = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (proc < 0) die("/proc");
}

/* The text is valid until the next call. */
static __attribute__((format(printf, 1, 2))) const char *read_proc(const char *format, ...) {
    static char text[16384];
    char path[300];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    int file = openat(proc, path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return NULL;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    if (length <= 0) return NULL;
    text[length] = 0;
    return text;
}

static DIR *list_proc(const char *path) {
    int folder = openat(proc, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder < 0 ? NULL : fdopendir(folder);
}

/* Labels begin with a newline, which the kernel escapes in the name that a program gives itself. */
static int64_t field(const char *text, const char *label) {
    const char *found = text ? strstr(text, label) : NULL;
    return found ? atoll(found + strlen(label)) : 0;
}

int host_pid_of(int pidfd) { return field(read_proc("self/fdinfo/%d", pidfd), "\nPid:"); }

/* Page tables count: reading untouched memory grows them without making anything resident. */
static int64_t memory_kib(const char *status) {
    return field(status, "\nVmRSS:") + field(status, "\nVmSwap:") + field(status, "\nVmPTE:");
}

bool measure_process(int host_pid, struct usage *total) {
    const char *status = read_proc("%d/status", host_pid);
    if (!status) return false;
    total->threads += field(status, "\nThreads:");
    int64_t memory = memory_kib(status);
    if (!memory) { /* the first thread has ended, and only the others show the memory */
        char path[32];
        snprintf(path, sizeof path, "%d/task", host_pid);
        DIR *threads = list_proc(path);
        for (struct dirent *thread; !memory && threads && (thread = readdir(threads));)
            if (isdigit(*thread->d_name)) memory = memory_kib(read_proc("%s/%s/status", path, thread->d_name));
        if (threads) closedir(threads);
    }
    total->memory_kib += memory;
    return true;
}

bool measure_group(int host_pid, struct usage *total) {
    DIR *processes = list_proc(".");
    if (!processes) return false;
    bool found = false;
    for (struct dirent *process; (process = readdir(processes));) {
        const char *stat = isdigit(*process->d_name) ? read_proc("%s/stat", process->d_name) : NULL;
        const char *after_name = stat ? strrchr(stat, ')') : NULL;
        int group;
        long long ticks[4]; /* user and system, of the process and of the children that it has reaped */
        if (!after_name ||
            sscanf(after_name, ") %*c %*s %d %*s %*s %*s %*s %*s %*s %*s %*s %lld %lld %lld %lld", &group,
                   ticks, ticks + 1, ticks + 2, ticks + 3) != 5 ||
            group != host_pid)
            continue;
        total->cpu_us += (ticks[0] + ticks[1] + ticks[2] + ticks[3]) * 1000000 / sysconf(_SC_CLK_TCK);
        found |= measure_process(atoi(process->d_name), total);
    }
    closedir(processes);
    return found;
}

/* The most of any one thread. Zero on a kernel that keeps no scheduler statistics. */
int64_t queued_us(int host_pid) {
    char path[32];
    snprintf(path, sizeof path, "%d/task", host_pid);
    DIR *threads = list_proc(path);
    long long most = 0, nanoseconds;
    for (struct dirent *thread; threads && (thread = readdir(threads));) {
        const char *text = isdigit(*thread->d_name) ? read_proc("%s/%s/schedstat", path, thread->d_name) : NULL;
        if (text && sscanf(text, "%*s %lld", &nanoseconds) == 1 && nanoseconds > most) most = nanoseconds;
    }
    if (threads) closedir(threads);
    return most / 1000;
}

static int64_t bytes_left, entries_left;

static int count_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)path, (void)place;
    if (kind == FTW_DNR && errno == EACCES) return 1; /* a folder made unreadable could hide anything */
    if (kind == FTW_F) bytes_left -= status->st_size;
    return bytes_left < 0 || --entries_left < 0;
}

bool folder_exceeds(const char *path, int64_t bytes) {
    bytes_left = bytes;
    entries_left = MAX_FOLDER_ENTRIES;
    int result = nftw(path, count_entry, 16, FTW_PHYS);
    return result > 0 || (result < 0 && errno != ENOENT); /* files may go while we count */
}
