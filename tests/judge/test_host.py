"""What judging leaves on its host, and what the host does to judging."""

import errno
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from autocode_site.config import Config
from judge.engine import Engine
from judge.errors import Interrupted
from judge.languages import cache
from judge.languages.registry import LANGUAGES
from judge.sandbox import slots
from judge.store import FolderBlobs
from judge.task import Checker, Interactor
from tests.judging import c_main, program, run, run_c

FILES = {"input_file": "a.in", "output_file": "a.out"}


def new_engine(home):
    return Engine(FolderBlobs(home / "files"), home / "cache", Config().aids)


def await_descendant(pid, name):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if process.name() == name:
                    return process
        time.sleep(0.02)
    pytest.fail(f"{name} never started")


def test_ctrl_c_ends_the_command_and_leaves_nothing(tmp_path):
    (tmp_path / "problem").mkdir()
    for name in ("1.in", "1.out", "2.in", "2.out"):
        (tmp_path / "problem" / name).write_text("1\n")
    (tmp_path / "asleep.c").write_text(c_main("sleep(600);"))
    command = subprocess.Popen(
        [sys.executable, "-m", "autocode_site", "judge", "problem", "asleep.c", "--time-limit=300"],
        cwd=tmp_path, env={**os.environ, "AUTOCODE_HOME": str(tmp_path / "home")}, stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )  # fmt: skip
    try:
        await_descendant(command.pid, "program.bin")
        started = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(signal.SIGINT)
        _, complaints = command.communicate(timeout=60)
    finally:
        command.kill()
    assert (command.returncode, b"Traceback" in complaints) == (130, False)
    assert [process for process in started if process.is_running()] == []
    assert list((tmp_path / "home" / "cache" / "boxes").iterdir()) == []


def test_waiting_for_a_slot_can_be_given_up_anywhere_in_the_queue(tmp_path, monkeypatch):
    monkeypatch.setattr(slots, "_PLACE", tmp_path)
    monkeypatch.setattr(slots, "cores", lambda: [0])
    is_wanted, first_is_waiting = True, False

    def first_wants():
        nonlocal first_is_waiting
        first_is_waiting = True
        return is_wanted

    with slots.take_slot(), ThreadPoolExecutor(1) as executor:
        first = executor.submit(slots.take_slot(first_wants).__enter__)
        while not first_is_waiting:
            time.sleep(0.01)
        with pytest.raises(Interrupted), slots.take_slot(lambda: False):
            pass
        is_wanted = False
        assert isinstance(first.exception(), Interrupted)
    with slots.take_slot() as number:
        assert number == 0


def test_runs_leave_no_descriptor_process_or_file(tmp_path):
    with new_engine(tmp_path) as engine:
        jury = program(engine, c_main("return 1;"), "c")

        def leftovers_of_a_round():
            run_c(engine, "abort();", **FILES)
            run_c(engine, "", checkers=[Checker(program=jury)])
            run_c(engine, "", interactor=Interactor(program=jury, dialect="autocode"))
            ours = psutil.Process()
            return ours.num_fds(), len(ours.children(recursive=True)), len(list(tmp_path.rglob("*")))

        assert leftovers_of_a_round() == leftovers_of_a_round()


def test_a_strict_umask_and_folders_on_different_disks(tmp_path, monkeypatch):
    def refuse(source, target):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)
    source = (
        '#include <bits/stdc++.h>\nint main() { std::ofstream("a.out") << std::ifstream("a.in").rdbuf(); }'
    )
    umask = os.umask(0o077)
    try:
        with new_engine(tmp_path) as engine:
            checker = program(engine, "import sys\nsys.exit(open(sys.argv[2]).read() != '21\\n')", "python3")
            assert run(engine, source, checkers=[Checker(program=checker)], **FILES).verdict == "AC"
    finally:
        os.umask(umask)


@pytest.mark.parametrize("language", ["python3", "pypy3", "java"])
def test_a_home_with_a_space_and_letters_beyond_ascii(tmp_path, language):
    with new_engine(tmp_path / "数 据") as engine:
        if obstacle := engine.obstacle(language):
            pytest.skip(obstacle)
        assert run(engine, LANGUAGES[language].doubler, language).verdict == "AC"


def test_a_home_that_java_cannot_load_from_is_our_error(tmp_path, need_program):
    need_program("javac", "default-jdk-headless")
    with new_engine(tmp_path / "a:b") as engine:
        result = run(engine, "class A { public static void main(String[] a) { } }", "java")
    assert (result.verdict, "colon" in result.message) == ("JE", True)


@pytest.mark.parametrize("victim", ["cc1plus", "driver"])
def test_a_compiler_killed_from_outside_is_our_error(engine, victim):
    with ThreadPoolExecutor(1) as executor:
        judging = executor.submit(run, engine, '#include <regex>\nint main() { std::regex("killed"); }')
        compiler = await_descendant(os.getpid(), "cc1plus")
        (compiler.parent() if victim == "driver" else compiler).kill()
    assert (judging.result().verdict, "killed from outside" in judging.result().message) == ("JE", True)


def test_the_build_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    with new_engine(tmp_path) as engine:

        def build(number):
            return engine.build(program(engine, f"print({number})" + " " * 100_000, "python3")).folder.parent

        oldest, old, used_again, recent = map(build, range(4))
        abandoned = old.with_name("draft-abandoned")
        abandoned.mkdir()
        for hours, folder in enumerate([abandoned, old, oldest, used_again], start=2):
            os.utime(folder, (0, time.time() - 3600 * hours))
        build(2)
        monkeypatch.setattr(cache, "_KEPT_BYTES", 350_000)
        monkeypatch.setattr(cache, "_PRUNING_SECONDS", 0)
        newest = build(4)
        assert set(filter(os.path.isdir, old.parent.iterdir())) == {old, used_again, recent, newest}
        assert run(engine, "print(0)" + " " * 100_000, "python3", answer="0").verdict == "AC"
