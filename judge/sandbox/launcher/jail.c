/* The jail: mount, pid, net, ipc and uts namespaces, built once and shared by the launcher's runs.
 * The judge has made ROOT with an empty mount point for each path. No /proc is mounted. */
#include "launcher.h"
#include <limits.h>
#include <sched.h>
#include <sys/mount.h>

/* mount_setattr(2), spelt out because older headers lack it. The number is the same on every CPU. */
#define CALL_MOUNT_SETATTR 442
#define WHOLE_TREE 0x8000
enum { ATTR_READ_ONLY = 1, ATTR_NO_SUID = 2, ATTR_NO_DEVICES = 4 };

static void write_setting(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0 || write(file, text, strlen(text)) < 0) die(path);
    close(file);
}

static void keep_id(const char *map, unsigned id) {
    char line[32];
    snprintf(line, sizeof line, "%u %u 1", id, id);
    write_setting(map, line);
}

static void bind_at(const char *source, const char *target, uint64_t attributes) {
    uint64_t change[4] = {attributes}; /* set, clear, propagation, user namespace */
    if (mount(source, target, NULL, MS_BIND | MS_REC, NULL) ||
        syscall(CALL_MOUNT_SETATTR, AT_FDCWD, target, WHOLE_TREE, change, sizeof change))
        die(source);
}

static void show(const char *root, const char *path, uint64_t attributes) {
    char target[2 * PATH_MAX];
    snprintf(target, sizeof target, "%s%s", root, path);
    bind_at(path, target, attributes);
}

void enter_jail(const char *root, const char *writable, char **read_only) {
    unsigned uid = geteuid(), gid = getegid();
    int kinds = CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;
    if (unshare(uid ? kinds | CLONE_NEWUSER : kinds)) die("unshare");
    if (uid) {
        write_setting("/proc/self/setgroups", "deny");
        keep_id("/proc/self/uid_map", uid);
        keep_id("/proc/self/gid_map", gid);
    }

    /* Only a child enters the new pid namespace. When it ends, the kernel kills all that is inside. */
    pid_t child = fork();
    if (child < 0) die("fork");
    if (child > 0) {
        close(0); /* so that the judge sees the socket close when the child ends */
        int status;
        _exit(waitpid(child, &status, 0) == child && status == 0 ? 0 : 1);
    }
    if (prctl(PR_SET_PDEATHSIG, SIGKILL)) die("pdeathsig");

    if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL)) die("making mounts private");
    bind_at(root, root, ATTR_READ_ONLY | ATTR_NO_SUID);
    for (; *read_only; read_only++) show(root, *read_only, ATTR_READ_ONLY | ATTR_NO_SUID);
    show(root, writable, ATTR_NO_SUID | ATTR_NO_DEVICES);
    /* Stacks the old root on the new one, then drops it: see pivot_root(2). */
    if (chdir(root) || syscall(SYS_pivot_root, ".", ".") || umount2(".", MNT_DETACH) || chdir("/"))
        die("pivot_root");
    if (sethostname("sandbox", 7)) die("sethostname");
}
