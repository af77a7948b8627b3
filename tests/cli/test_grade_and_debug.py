import json
import subprocess

import pytest

from tests.folders import write, zipped
from tests.served import AUTOCODE, environment

RIGHT = "print(2 * int(input()))"
IN_C = '#include <stdio.h>\nint main() {\n  int n; scanf("%d", &n);\n  printf("twice is %d\\n", 2 * n);\n}\n'
WORKSPACE = {
    ".verdict/contests/spring.json": {
        "title": "Spring Round",
        "problems": ["A", "B"],
        "contestants": [{"id": "zed", "name": "Abe <b>", "folder": "elsewhere"}],
    },
    ".verdict/problems/A/problem.json": {"subtasks": [{"id": "1", "points": 60, "tests": ["1", "2"]}]},
    ".verdict/problems/B/problem.json": {},
    **{
        f"{folder}/{name}": text
        for folder in (".verdict/data/A", ".verdict/problems/B/data")
        for name, text in {"1.in": "1\n", "1.out": "2\n", "2.in": "617\n", "2.out": "1234\n"}.items()
    },
    "players/ann/A.py": RIGHT,
    "players/ann/B/main.c": IN_C.replace("twice is ", ""),
    "players/bob/A.py": RIGHT,
    "players/bob/b.py.txt": "print(2)",
    "players/cy/A.cpp": "nonsense",
    "players/cy/B.cpp": "",
    "elsewhere/A.py": RIGHT,
}


@pytest.fixture
def autocode(tmp_path, shared_folder):
    home = tmp_path / "home"
    home.mkdir()
    (shared_folder / "cache").mkdir(exist_ok=True)
    (home / "cache").symlink_to(shared_folder / "cache")

    def run(*args, typed="", **env):
        command = [*AUTOCODE, *map(str, args)]
        return subprocess.run(
            command, env=environment(home, **env), input=typed, capture_output=True, text=True, timeout=120
        )

    return run


@pytest.fixture
def workspace(tmp_path):
    return write(tmp_path / "my round", WORKSPACE)


def test_grade_ranks_a_workspace_and_writes_nothing_into_it(autocode, workspace, tmp_path):
    before = sorted(workspace.rglob("*"))
    done = autocode("grade", workspace, "--json", "--html", tmp_path / "out.html")
    report = json.loads(done.stdout)
    assert done.returncode == 0
    assert [(row["rank"], row["contestant"], row["total"], row["scores"]) for row in report["standings"]] == [
        (1, "ann", 62, {"A": 60, "B": 2}),
        (2, "bob", 60, {"A": 60, "B": 0}),
        (2, "zed", 60, {"A": 60, "B": 0}),
        (4, "cy", 0, {"A": 0, "B": 0}),
    ]
    assert [each["path"] for each in report["left_out"]] == ["players/bob/b.py.txt", "players/cy/B.cpp"]
    assert "--accept-misplaced judges it as B" in done.stderr
    html = (tmp_path / "out.html").read_text()
    assert ("Spring Round" in html, "Abe &lt;b&gt;" in html) == (True, True)
    assert sorted(workspace.rglob("*")) == before


def test_grade_takes_a_zip_and_accepts_misplaced_files_when_told(autocode, tmp_path):
    (tmp_path / "w.zip").write_bytes(zipped({f"w/{path}": text for path, text in WORKSPACE.items()}))
    table = autocode("grade", tmp_path / "w.zip", "--accept-misplaced", PYTHONIOENCODING="ascii").stdout
    assert "2 bob 60 AC 1 WA 61" in " ".join(table.replace("|", " ").split())


def test_a_broken_checker_is_our_failure_and_nobodys_zero(autocode, workspace):
    broken = {"problem.json": {"comparator": {"mode": "spj", "spj": "c.py"}}, "c.py": "exit(3)"}
    write(workspace / ".verdict/problems/B", broken)
    done = autocode("grade", workspace, "--json")
    assert (done.returncode, json.loads(done.stdout)["standings"][0]["scores"]) == (3, {"A": 60, "B": None})
    assert "players/ann/B/main.c could not be judged" in done.stderr


def test_bad_usage_is_one_message(autocode, workspace):
    problem, source = workspace / ".verdict/problems/A", workspace / "players/ann/A.py"
    for args, cause in [
        (("grade", workspace, "--contest", "autumn"), "no contest 'autumn'; choose with --contest: spring"),
        (("grade", workspace / "players"), "not a Verdict workspace"),
        (("debug", problem, source, "--test", "9"), "choose from 1, 2"),
    ]:
        done = autocode(*args)
        assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_gdb_gets_the_test_on_every_run(autocode, workspace, need_program):
    need_program("gdb", "gdb")
    source = write(workspace, {"my sol.c": IN_C}) / "my sol.c"
    typed = "break 4\ncontinue\nprint n\ncontinue\nrun\nprint n + 1\n"
    done = autocode("debug", workspace / ".verdict/problems/A", source, "--test", "02", typed=typed)
    for text in ("$1 = 617", "twice is 1234", "$2 = 618"):
        assert text in done.stdout
    assert (done.returncode, "outside the sandbox" in done.stderr) == (0, True)


@pytest.mark.parametrize(
    ("reading", "flags"),
    [("input()", ()), ("open(0).read()", ()), ("open('sum.in').read()", ("--file-io", "sum"))],
)
def test_pdb_gets_the_test_on_every_run(autocode, workspace, reading, flags):
    source = write(workspace, {"s.py": f"n = int({reading})\nprint('twice is', 2 * n)\n"}) / "s.py"
    typed = "next\np n + 1\ncontinue\ncontinue\nquit\n"
    done = autocode("debug", workspace / ".verdict/problems/A", source, "--test", "2", *flags, typed=typed)
    assert ("618" in done.stdout, done.stdout.count("twice is 1234")) == (True, 2)


def test_the_interactors_side_is_replayed(autocode, tmp_path):
    files = {
        "problem.json": {"comparator": {"mode": "interactive", "interactor": "i.py"}},
        "i.py": "print(int(input()) * 111, flush=True)\nexit(input() != 'right')",
        "data/1.in": "",
        "data/1.out": "",
        "s.py": "print(3, flush=True)\nreply = input()\nprint('wrong')\n",
    }
    problem = write(tmp_path / "p", files)
    done = autocode("debug", problem, problem / "s.py", "--test", "1", typed="next\nnext\np reply\n")
    assert ("'333'" in done.stdout, "in the sandbox: WA" in done.stderr) == (True, True)
