/* Landlock: a program may open only what its request grants.
 * The interface is spelt out because a host's headers may be older than its kernel. */
#include "launcher.h"

enum { CALL_CREATE_RULESET = 444, CALL_ADD_RULE = 445, CALL_RESTRICT_SELF = 446 };
enum { ASK_VERSION = 1, RULE_PATH_BENEATH = 1 };
enum {
    EXECUTE = 1 << 0,
    WRITE_FILE = 1 << 1,
    READ_FILE = 1 << 2,
    READ_DIR = 1 << 3,
    REMOVE_DIR = 1 << 4,
    REMOVE_FILE = 1 << 5,
    MAKE_DIR = 1 << 7,
    MAKE_REGULAR = 1 << 8,
    ALL_OF_ABI_1 = (1 << 13) - 1,
    REFER = 1 << 13,        /* ABI 2 */
    TRUNCATE = 1 << 14,     /* ABI 3; before that, seccomp.c stands in */
    DEVICE_IOCTL = 1 << 15, /* ABI 5 */
    FOR_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE,
    TCP_BIND_AND_CONNECT = 3, /* ABI 4 */
    SOCKETS_AND_SIGNALS = 3,  /* ABI 6 */
};

long landlock_abi(void) {
    static long abi;
    if (!abi) abi = syscall(CALL_CREATE_RULESET, NULL, 0, ASK_VERSION);
    return abi;
}

static uint64_t rights_for(char letter, bool may_fork) {
    uint64_t read = READ_FILE | READ_DIR, write = read | WRITE_FILE | TRUNCATE | MAKE_REGULAR;
    switch (letter) {
    case 'r': return read;
    case 'x': return read | EXECUTE;
    /* A solution cannot remove a file, which it could keep open and so hide from the folder's cap. */
    case 'w': return may_fork ? write | EXECUTE | MAKE_DIR | REMOVE_DIR | REMOVE_FILE | REFER : write;
    default: return 0;
    }
}

static int add_grant(int ruleset, const char *path, uint64_t rights) {
    struct __attribute__((packed)) {
        uint64_t rights;
        int32_t descriptor;
    } rule = {rights, open(path, O_PATH | O_CLOEXEC)};
    if (rule.descriptor < 0) return -1;
    struct stat status;
    if (fstat(rule.descriptor, &status) || !S_ISDIR(status.st_mode)) rule.rights &= FOR_FILES;
    int result = syscall(CALL_ADD_RULE, ruleset, RULE_PATH_BENEATH, &rule, 0);
    close(rule.descriptor);
    return result;
}

int landlock_ruleset(char **grants, bool may_fork, const char **culprit) {
    long abi = landlock_abi();
    struct {
        uint64_t files, network, scopes; /* an older kernel accepts the later fields if they are zero */
    } handled = {
        ALL_OF_ABI_1 | (abi >= 2 ? REFER : 0) | (abi >= 3 ? TRUNCATE : 0) | (abi >= 5 ? DEVICE_IOCTL : 0),
        abi >= 4 ? TCP_BIND_AND_CONNECT : 0,
        abi >= 6 ? SOCKETS_AND_SIGNALS : 0,
    };
    *culprit = "Landlock";
    int ruleset = syscall(CALL_CREATE_RULESET, &handled, sizeof handled, 0);
    for (; ruleset >= 0 && *grants; grants++) {
        *culprit = *grants + 1;
        if (add_grant(ruleset, *grants + 1, rights_for(**grants, may_fork) & handled.files)) {
            close(ruleset);
            return -1;
        }
    }
    return ruleset;
}

int landlock_enforce(int ruleset) { return syscall(CALL_RESTRICT_SELF, ruleset, 0); }
