"""`new`, `generate` and `stress`."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from judge.steps import Context, run_to_end
from judge.store import FolderResults
from problems.formats import read_problem
from problems.generation.folder import Folder
from problems.generation.keys import why_due
from problems.generation.making import generate
from problems.generation.result import apply
from tests.sound_package import ask_command, run_command
from tests.tiny_problem import generating, solving

ROOT = Path(__file__).parents[2]
LIST = "tests/.autocode_tests_manifest.json"


@pytest.fixture
def folder(tmp_path):
    manifest = {
        "problem_name": "Twice",
        "their_key": 1,
        "solutions": [
            {"name": "sol", "role": "main", "path": "solutions/sol.c"},
            {"name": "brute", "role": "brute", "path": "solutions/brute.c"},
        ],
        "samples": ["01", "03"],
        "subtasks": [{"name": "all", "points": 100}],
        "case_plan": [
            {"name": f"c{seed}", "type": "1", "seed": seed, "subtasks": ["all"]} for seed in (1, 2)
        ],
    }
    files = {"autocode.json": json.dumps(manifest), "files/gen.c": generating(), "tests/01.in": "4 0\r\n"}
    for path, text in (files | {"solutions/sol.c": solving(), "solutions/brute.c": solving()}).items():
        (tmp_path / "p" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "p" / path).write_text(text)
    return tmp_path / "p"


@pytest.fixture
def generate_into(engine, tmp_path):
    def generate_into(path):
        folder, spec = Folder(path), read_problem(path, engine.blobs, unfinished=True).spec
        result = run_to_end(generate(spec), Context(engine, FolderResults(tmp_path / "results"), 2))
        assert result.fault is None
        return folder.write(spec, apply(spec, result), engine.blobs)

    return generate_into


def content_of(folder, pattern="**/*"):
    return {
        str(file.relative_to(folder)): file.read_bytes() for file in folder.glob(pattern) if file.is_file()
    }


def edit_manifest(folder, change):
    manifest = json.loads((folder / "autocode.json").read_text())
    change(manifest)
    (folder / "autocode.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("name", ["shy-whale", "sticky-till", "stubborn-snail"])
def test_the_demo_is_reproduced_from_its_plans(tmp_path, engine, generate_into, name):
    original = ROOT / "autocode_site/demo/packages" / name
    copy = shutil.copytree(original, tmp_path / name)
    assert why_due(read_problem(copy, engine.blobs).spec) is None
    for entry in json.loads((copy / LIST).read_text())["tests"]:
        for key in ("in_file", "ans_file") if "command" in entry else ():
            (copy / "tests" / entry[key]).unlink()
    (copy / LIST).unlink()
    assert len(generate_into(copy)) >= 23
    assert content_of(copy) | {LIST: b""} == content_of(original) | {LIST: b""}
    assert generate_into(copy) == []


def test_generate_touches_only_its_own_tests(folder, engine, generate_into):
    generate_into(folder)
    assert content_of(folder, "tests/0*") == {
        "tests/01.in": b"4 0\r\n",
        "tests/01.ans": b"8\n",
        "tests/02.in": b"8 1\n",
        "tests/02.ans": b"16\n",
        "tests/03.in": b"5 2\n",
        "tests/03.ans": b"10\n",
    }
    assert why_due(read_problem(folder, engine.blobs).spec) is None

    edit_manifest(folder, lambda manifest: manifest["case_plan"].pop(0))
    assert "plan" in why_due(read_problem(folder, engine.blobs).spec)
    generate_into(folder)
    assert content_of(folder, "tests/*.in") == {"tests/01.in": b"4 0\r\n", "tests/02.in": b"5 2\n"}
    manifest = json.loads((folder / "autocode.json").read_text())
    assert (manifest["samples"], manifest["subtasks"][0]["tests"], manifest["their_key"]) == (
        ["01", "02"],
        ["02"],
        1,
    )


def test_a_write_that_fails_half_way_is_undone(folder, generate_into, monkeypatch):
    generate_into(folder)
    (folder / "files/gen.c").write_text(generating("seed++;"))
    before, rename = content_of(folder), Path.rename

    def failing(source, target):
        if source.name.startswith("new-") and target.name == "03.in":
            raise OSError("the disk has failed")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(OSError, match="disk"):
        generate_into(folder)
    assert content_of(folder) == before


def test_generate_writes_nothing_on_a_fault_or_over_an_edit(folder, home):
    code, report = ask_command(home, "generate", folder, "--count", 5, "--json")
    assert (code, len(report["tests"])) == (0, 5)
    (folder / "files/gen.c").write_text(generating("if (seed == 2) return 7;"))
    before = content_of(folder)
    code, report = ask_command(home, "generate", folder, "--json")
    assert (code, report["fault"]["command"][:2]) == (1, ["gen", "2"])
    assert content_of(folder) == before

    (folder / "tests/02.in").write_text("1 1\n")
    done = run_command(home, "generate", folder)
    assert (done.returncode, "02.in: was edited" in done.stderr) == (2, True)


def test_stress_reports_as_promised(folder, home, generate_into, tmp_path):
    generate_into(folder)
    code, report = ask_command(home, "stress", folder, "--rounds", 25, "--json")
    assert (code, report["passed"], report["rounds"], report["inconclusive"]) == (0, True, 25, 0)
    assert (report["counterexample"], report["seconds"] > 0) == (None, True)

    (tmp_path / "mine.c").write_text(solving("n += n == 5;"))
    code, report = ask_command(
        home, "stress", folder, "--solution", tmp_path / "mine.c", "--n-max", 5, "--json"
    )
    assert (code, report["counterexample"]) == (1, {"input": "5 2\n", "expected": "10\n", "actual": "12\n"})

    edit_manifest(folder, lambda manifest: manifest["solutions"].pop())
    done = run_command(home, "stress", folder)
    assert (done.returncode, "Add a brute force" in done.stderr) == (2, True)


def test_new_never_overwrites(folder, home):
    before = content_of(folder)
    assert run_command(home, "new", folder).returncode == 2
    assert run_command(home, "new", folder / "autocode.json").returncode == 2
    assert content_of(folder) == before


def test_the_tutorial_works_as_written(tmp_path, home, monkeypatch):
    """A block after "Replace `PATH`" is that file's content. A command's comment may give its exit code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AUTOCODE_HOME", str(home))
    text, last = (ROOT / "docs/tutorial.md").read_text(), None
    for path, language, block in re.findall(
        r"(?:Replace `(\S+)`[^`]*)?^```(\w*)\n(.*?)^```", text, re.M | re.S
    ):
        if path:
            Path(path).write_text(block)
        for line in block.splitlines() if language == "sh" else ():
            command, *args = shlex.split(line, comments=True)
            last = subprocess.run(
                [Path(sys.executable).with_name(command), *args], capture_output=True, text=True
            )
            assert (command, last.returncode) == ("autocode", int("# exits with 1" in line)), (
                last.stdout + last.stderr
            )
    assert "audit" in last.args
    assert last.returncode == 0
