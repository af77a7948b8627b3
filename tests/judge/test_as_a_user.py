"""The sandbox on other hosts than this one: without root, and without namespaces."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from judge.folders import remove_tree

CHECKOUT = Path(__file__).parents[2]
TESTS = ["tests/judge/test_sandbox.py", "tests/judge/test_right_programs.py"]
USER = os.geteuid() or 60_599  # just below the ids that root gives to programs

# Python and the checkout may lie where only root can read, so all is imported before the uid changes.
RUN_TESTS = """
import concurrent.futures.thread, os, sys
import pytest

class Demotion:
    @pytest.fixture(scope="session")
    def shared_folder(self, tmp_path_factory):  # the suite's own conftest.py would bring the whole site
        return tmp_path_factory.getbasetemp()

    def pytest_collection_finish(self):
        user = int(sys.argv[1])
        if os.geteuid() != user:
            os.setgroups([])
            os.setresgid(user, user, user)
            os.setresuid(user, user, user)
        os.umask(0o077)
        print("running as", os.geteuid())

sys.exit(pytest.main(sys.argv[2:], [Demotion()]))
"""


def can_make_namespaces(identity):
    """Asked of util-linux, so that a fault in our jail cannot excuse its own tests."""
    command = ["unshare", "--map-root-user", "--mount", "--pid", "--net", "--ipc", "--uts", "--fork", "true"]
    return subprocess.run(command, cwd="/", capture_output=True, **identity).returncode == 0


def test_the_sandbox_tests_pass_for_an_ordinary_user_with_a_strict_umask():
    identity = {} if os.geteuid() else {"user": USER, "group": USER, "extra_groups": []}
    lacking = ["jail"] * (not can_make_namespaces(identity)) + ["java"] * (not shutil.which("javac"))
    home = Path(tempfile.mkdtemp(prefix="autocode-user-", dir="/tmp"))  # pytest's own is closed to others
    try:
        shutil.copytree(CHECKOUT / "judge", home / "judge", ignore=shutil.ignore_patterns("__pycache__"))
        (home / "tests" / "judge").mkdir(parents=True)
        for name in (*TESTS, "tests/judging.py", "tests/judge/conftest.py"):
            shutil.copy(CHECKOUT / name, home / name)
        for path in (home, *home.rglob("*")):
            os.chown(path, USER, -1)
        arguments = ["--import-mode=importlib", "--tb=short", "-pno:cacheprovider", f"--basetemp={home}/tmp"]
        arguments += ["-k", " and ".join(f"not {word}" for word in lacking), *TESTS]
        env = {"HOME": str(home), "PATH": os.environ["PATH"], "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        child = subprocess.run(
            [sys.executable, "-B", "-c", RUN_TESTS, str(USER), *arguments],
            cwd=home, env=env, capture_output=True, text=True,
        )  # fmt: skip
    finally:
        remove_tree(home)
    assert child.returncode == 0, child.stdout + child.stderr
    assert f"running as {USER}\n" in child.stdout
    assert re.search(r"= \d+ passed(, \d+ deselected)?(, \d+ warnings?)? in ", child.stdout), child.stdout


# As a container's default profile does.
WITHOUT_UNSHARE = """
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int argc, char **argv) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_unshare, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) return 1;
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code})) return 1;
    return execv(argv[1], argv + 1);
}"""
JUDGE_ONCE = """
import sys
from pathlib import Path
from autocode_site.config import Config
from judge.engine import Engine
from judge.store import FolderBlobs
from tests.judging import run_c

home = Path(sys.argv[1])
with Engine(FolderBlobs(home / "files"), home / "cache", Config().aids, sys.argv[2]) as engine:
    print(engine.pool.mode, engine.pool.refusals, run_c(engine, 'puts("42");').verdict)
"""


def test_where_namespaces_are_refused_auto_falls_back_and_jail_does_not(tmp_path):
    wrapper = tmp_path / "without-unshare"
    subprocess.run(["gcc", "-xc", "-", "-o", wrapper], input=WITHOUT_UNSHARE, text=True, check=True)
    auto, jail = (
        subprocess.run(
            [wrapper, sys.executable, "-c", JUDGE_ONCE, tmp_path, mode],
            cwd=CHECKOUT, env={**os.environ, "TMPDIR": str(tmp_path)}, capture_output=True, text=True,
        )
        for mode in ("auto", "jail")
    )  # fmt: skip
    assert auto.stdout == "landlock {'jail': 'unshare: Operation not permitted'} AC\n", auto.stderr
    assert "no sandbox works on this host" in jail.stderr
