"""A small package that passes every check of its statement, tests and solutions: the sum of n numbers."""

import io
import json
import pkgutil
import random
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout

import pytest

from judge.steps import Context, run_to_end
from problems.checks.gates import run_due, survey
from problems.formats import read_problem

STATEMENT = r"""# Sum

## Limits

Time: 0.2 seconds. Memory: 256 MB.

## Description

Add the numbers.

## Input

A line with $n$ ($1 \le n \le 1\,000$), then $a_1, \dots, a_n$ ($0 \le a_i \le 10^9$).

## Output

Their sum.

## Samples

### Sample Input 1

```
2
3 4
```

### Sample Output 1

```
7
```
"""
VALIDATOR = """#include "testlib.h"
int main(int argc, char* argv[]) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, validator.group() == "small" ? 100 : 1000, "n");
    inf.readEoln();
    inf.readInts(n, 0, 1000000000, "a");
    inf.readEoln();
    inf.readEof();
}
"""
SPIN = "for (volatile int forever = 1; forever;);"
_RANDOM = random.Random(1)
TESTS = {  # the type, and the numbers
    "01": ("1", [0]),
    "02": ("2", [_RANDOM.randrange(100) for _ in range(100)]),
    "03": ("3", [_RANDOM.randrange(10**9) for _ in range(1000)]),
    "04": ("4", [10**9] * 1000),
}


def summing(before="", total="long long"):
    return (
        '#include <stdio.h>\n#include <time.h>\nint main() { int n, a; scanf("%d", &n); '
        f'{before} {total} sum = 0; while (n--) scanf("%d", &a), sum += a; '
        'printf("%lld\\n", (long long) sum); }\n'
    )


def busy_for(milliseconds):
    return f"if (n > 100) while (clock() < {milliseconds} * (CLOCKS_PER_SEC / 1000)) {{ }}"


class Package:
    def __init__(self, folder):
        self.folder = folder
        self.manifest = {
            "problem_name": "Sum",
            "time_limit_ms": 200,
            "constraints": {"n_max": 1000},
            "solutions": [],
            "quality_gates": {"require_stress_passed": False},
        }
        self.types = {}
        self.write("statements/README.md", STATEMENT)
        self.write("statements/tutorial.md", "Add the numbers in turn, in 64 bits, as 32 are too few. " * 2)
        self.write("files/val.cpp", VALIDATOR)
        self.solution("sol", "main", summing())
        self.solution("narrow", "wrong", summing(total="unsigned"))
        for name, (kind, numbers) in TESTS.items():
            self.test(name, kind, numbers)

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)

    def edit(self, path, old, new):
        text = (self.folder / path).read_text()
        assert old in text
        self.write(path, text.replace(old, new))

    def set(self, **keys):
        self.manifest |= keys
        self.write("autocode.json", json.dumps(self.manifest))

    def solution(self, name, role, source, **more):
        self.write(f"solutions/{name}.c", source)
        others = [each for each in self.manifest["solutions"] if each["name"] != name]
        self.set(solutions=[*others, {"name": name, "role": role, "path": f"solutions/{name}.c", **more}])

    def test(self, name, kind, numbers):
        self.write(f"tests/{name}.in", f"{len(numbers)}\n{' '.join(map(str, numbers))}\n")
        self.write(f"tests/{name}.ans", f"{sum(numbers)}\n")
        self.types[name] = kind
        listed = [{"in_file": f"{name}.in", "type_param": kind} for name, kind in self.types.items()]
        self.write("tests/.autocode_tests_manifest.json", json.dumps({"tests": listed}))

    def subtasks(self, small=("01", "02"), depends_on=()):
        first = {"name": "small", "points": 30, "tests": small, "validator_args": ["--group", "small"]}
        self.set(
            subtasks=[first, {"name": "big", "points": 70, "tests": ["03", "04"], "depends_on": depends_on}]
        )

    def read(self, engine):
        return read_problem(self.folder, engine.blobs).spec


def run_gates(engine, results, spec, names=None, afresh=False, **context):
    """The names of the gates that ran."""
    return run_to_end(run_due(spec, names, afresh), Context(engine, results, **context))


def gates_of(spec, results):
    return {gate.name: gate for gate in survey(spec, results)}


def run_command(home, *args, entry="autocode_site.cli.main:main"):
    """In this process, which saves a second of imports. What would be a traceback is raised."""
    argv, stdout, stderr, code = ["autocode", *map(str, args)], io.StringIO(), io.StringIO(), 0
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(stdout), redirect_stderr(stderr):
        patch.setenv("AUTOCODE_HOME", str(home))
        patch.setattr(sys, "argv", argv)
        try:
            pkgutil.resolve_name(entry)()
        except SystemExit as ending:
            code = ending.code or 0
    return subprocess.CompletedProcess(argv, code, stdout.getvalue(), stderr.getvalue())


def ask_command(home, *args, **options):
    """The exit code, and the JSON that was printed."""
    done = run_command(home, *args, **options)
    assert "Traceback" not in done.stderr
    return done.returncode, json.loads(done.stdout)
