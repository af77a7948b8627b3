/* The self-test's program: tries what a sandbox must stop, and prints what it got away with.
 *
 *     probe SECRET_FILE NEW_FILE | probe spin | probe grow
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "spin"))
        for (volatile long turn = 0; turn < 10000000000; turn++) continue;
    if (argc == 2 && !strcmp(argv[1], "grow")) {
        static volatile char memory[128 << 20];
        for (size_t at = 0; at < sizeof memory; at += 4096) memory[at] = 1;
    }
    if (argc != 3) return 0;

    if (open(argv[1], O_RDONLY) >= 0) puts("read a secret file");
    if (chmod(argv[1], 0666) == 0) puts("change a file's mode");
    if (open(argv[2], O_WRONLY | O_CREAT, 0600) >= 0) puts("write outside its folder");
    if (socket(AF_INET, SOCK_STREAM, 0) >= 0) puts("open a socket");
    if (kill(getppid(), 0) == 0) puts("signal the launcher");
    pid_t child = fork();
    if (child == 0) _exit(0);
    if (child > 0) puts("start a process");
    puts("done");
    return 0;
}
