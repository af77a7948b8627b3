"""Hostile programs, in both modes. `test_as_a_user.py` runs this file again without root."""

import os
import select
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from judge.diagnosis import observe_sandbox
from judge.errors import JudgeError
from judge.runners.commands import command_for
from judge.sandbox import bootstrap
from judge.sandbox.pool import SandboxPool
from judge.sandbox.protocol import Stop
from judge.sandbox.slots import cores, take_slot
from judge.task import Limits
from tests.judging import c_main, program, run, run_c

REFUSED = {"answer": "refused\n"}


@pytest.fixture
def engine(engine_in_each_mode):
    return engine_in_each_mode


@pytest.fixture
def open_folder(engine):
    """Where nothing but the sandbox stands in a program's way: any uid may do anything in it."""
    with engine.pool.slot() as slot:
        box = slot.main.box
    with box.scratch() as folder:
        (folder / "answer").write_text("42\n")
        (folder / "answer").chmod(0o666)
        yield folder


def attempt(engine, call, path="", **options):
    """The verdict is AC if the call fails."""
    body = f'char path[999] = ""; scanf("%998s", path); puts(({call}) < 0 ? "refused" : "done");'
    return run_c(engine, body, given=f"{path}\n", **REFUSED, **options)


def test_the_probe_can_tell_success_from_refusal(engine):
    assert attempt(engine, "open(path, O_WRONLY)", "/dev/null").verdict == "WA"


def test_a_program_cannot_read_the_answer(engine, open_folder):
    stored = engine.blobs.path(engine.blobs.put(b"refused\n"))
    for path in (stored, open_folder / "answer", "/etc/passwd", "..", "/", f"/proc/{os.getpid()}/environ"):
        assert attempt(engine, "open(path, O_RDONLY)", path).verdict == "AC", path


def test_an_interpreter_cannot_read_the_answer_either(engine, open_folder):
    source = "try: open(input())\nexcept OSError: print('refused')"
    assert run(engine, source, "python3", given=f"{open_folder / 'answer'}\n", **REFUSED).verdict == "AC"


@pytest.mark.parametrize(
    "call",
    [
        "open(path, O_WRONLY)",
        "open(path, O_RDONLY | O_TRUNC)",
        "open(path, O_ACCMODE)",
        "truncate(path, 0)",
        "unlink(path)",
        "chmod(path, 0)",
        "utimensat(AT_FDCWD, path, 0, 0)",
        'rename(path, "here")',
        'link(path, "here")',
        'symlink(path, "here")',
        'creat(strcat(path, ".new"), 0600)',
        'mkdir(strcat(path, ".new"), 0700)',
    ],
)
def test_a_program_cannot_change_anything_outside_its_folder(engine, open_folder, call):
    assert attempt(engine, call, open_folder / "answer").verdict == "AC"
    assert [(file.name, file.read_text()) for file in open_folder.iterdir()] == [("answer", "42\n")]


def test_a_program_with_a_folder_writes_there_and_nowhere_else(engine, open_folder):
    body = f"""FILE *out = fopen("out", "w");
        fputs(creat("{open_folder}/new", 0600) < 0 && creat("../new", 0600) < 0 ? "refused" : "done", out);"""
    assert run_c(engine, body, output_file="out", **REFUSED).verdict == "AC"


@pytest.mark.parametrize(
    "call",
    [
        "socket(AF_INET, SOCK_STREAM, 0)",
        "socket(AF_INET6, SOCK_DGRAM, 0)",
        "socket(AF_UNIX, SOCK_STREAM, 0)",
        "socketpair(AF_UNIX, SOCK_STREAM, 0, (int *)path)",
        'open("/dev/stdin", O_WRONLY)',
        "syscall(SYS_prlimit64, 0, 0, (long[]){1, 1}, 0)",  # the CPU limit, which ends in SIGKILL
        "syscall(SYS_prlimit64, getppid(), 3, 0, path)",
        "fork()",
        "setsid()",
        "kill(getppid(), 0)",
        "raise(SIGKILL) ? -1 : 0",
        'creat("here", 0600)',
        'write(0, "x", 1)',
        "open(argv[0], O_WRONLY)",
        'execl("/bin/sh", "sh", NULL)',
        'memfd_create("x", 0)',
        "(long)mmap(0, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)",
        "syscall(SYS_shmget, 0, 4096, 0600)",
        "syscall(SYS_io_uring_setup, 1, path)",
        "syscall(SYS_ptrace, 0, 0, 0, 0)",
        "syscall(SYS_prctl, 1, 0)",  # would undo the signal that it gets when the launcher dies
        "fcntl(2, F_SETOWN, getppid())",
        "fcntl(2, F_SETPIPE_SZ, 1 << 20)",
    ],
)
def test_a_program_is_refused(engine, call):
    assert attempt(engine, call).verdict == "AC"


def test_a_program_inherits_no_secret(engine, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    body = """extern char **environ; int open_files = 0;
        for (int file = 3; file < 256; file++) open_files += fcntl(file, F_GETFD) >= 0;
        printf("%d %d %d", !!*environ, open_files, getuid() == 0);"""
    with socket.socket() as inheritable:
        inheritable.set_inheritable(True)
        assert run_c(engine, body, answer="0 0 0").verdict == "AC"


def test_memory_is_watched_after_the_first_thread_has_gone(engine):
    hoard = """void *hoard(void *_) { usleep(20000); for (int i = 0; i < 400; i++)
        memset(mmap(0, 1 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, 1 << 20); pause(); }"""
    result = run_c(
        engine,
        "pthread_t t; pthread_create(&t, 0, hoard, 0); pthread_exit(0);",
        hoard,
        limits={"memory_mib": 32},
    )
    assert result.verdict == "MLE"
    assert result.memory_kb < 300_000


def test_threads_are_limited(engine):
    body = "pthread_t t; for (int i = 0; i < 400; i++) pthread_create(&t, 0, (void *)pause, 0); pause();"
    assert "too many threads" in run_c(engine, body, limits={"stack_mib": 1}).message


@pytest.fixture
def sleeper(engine):
    """Starts a program that says so and then sleeps; with `forking`, it leaves orphans to do that."""
    body = """if (argc > 1) { if (fork()) return getchar(); if (fork()) return 0; setsid(); setpgid(0, 0); }
        write(1, "x", 1); sleep(30); write(1, "survived", 8);"""
    executable = engine.build(program(engine, c_main(body), "c"))
    with engine.pool.slot() as slot, slot.main.box.scratch() as folder:

        def start(forking=False):
            command = command_for(
                executable, slot.main, folder, Limits(time_ms=10_000), args=["fork"] * forking
            )
            (its_input, our_input), (our_output, its_output) = os.pipe(), os.pipe()
            slot.main.start(replace(command, may_fork=forking), its_input, its_output)
            os.close(its_input)
            os.close(its_output)
            assert os.read(our_output, 1) == b"x"
            os.close(our_input)
            return slot.main, our_output

        yield start


def has_no_writer(pipe):
    return bool(select.select([pipe], [], [], 10)[0]) and os.read(pipe, 1) == b""


def test_nothing_outlives_a_run(sleeper):
    sandbox, pipe = sleeper(forking=True)
    assert sandbox.wait().stop is Stop.NONE
    assert has_no_writer(pipe)


def test_nothing_outlives_the_judge(sleeper):
    sandbox, pipe = sleeper()
    sandbox.stop()
    assert has_no_writer(pipe)


def test_a_killed_launcher_takes_its_program_along_and_is_replaced(sleeper):
    sandbox, pipe = sleeper()
    sandbox._process.kill()
    with pytest.raises(JudgeError, match="launcher has gone"):
        sandbox.wait()
    assert has_no_writer(pipe)
    assert sleeper()[0].kill().stop is Stop.ASKED


def test_a_program_killed_from_outside_is_our_error(sleeper):
    sandbox, _ = sleeper()
    psutil.Process(sandbox._process.pid).children(recursive=True)[-1].kill()
    with pytest.raises(JudgeError, match="killed from outside"):
        sandbox.wait()


def test_a_tool_is_limited_in_its_processes(engine):
    bomb = engine.build(
        program(engine, c_main("for (int i = 0; i < 200; i++) if (!fork()) break; sleep(30);"), "c")
    )
    with engine.pool.slot() as slot, slot.main.box.scratch() as folder:
        command = command_for(bomb, slot.main, folder, Limits(time_ms=10_000))
        assert slot.main.run(replace(command, may_fork=True)).stop is Stop.THREADS


def test_the_self_test_proves_the_limits(engine):
    assert observe_sandbox(engine).status == "ok"


def test_a_launcher_without_landlock_fails_the_self_test(tmp_path, monkeypatch):
    sources = shutil.copytree(Path(bootstrap.__file__).parent, tmp_path / "sandbox")
    launcher = sources / "launcher" / "launcher.c"
    launcher.write_text(launcher.read_text().replace("landlock_enforce(run.ruleset)", "0"))
    monkeypatch.setattr(bootstrap, "_HERE", sources)
    with pytest.raises(JudgeError, match=r"no sandbox works.*read a secret file, write outside its folder"):
        SandboxPool(tmp_path / "boxes", tmp_path / "aids")


def test_slots_never_outnumber_the_cores():
    held, most = set(), []

    def hold(_):
        with take_slot() as number:
            assert number not in held
            held.add(number)
            most.append(len(held))
            time.sleep(0.01)
            held.remove(number)

    with ThreadPoolExecutor(2 * len(cores())) as executor:
        list(executor.map(hold, range(8 * len(cores()))))
    assert max(most) <= len(cores())
