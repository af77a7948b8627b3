"""A problem in C that builds in a moment: given n, and a number from the seed, print twice n."""

import psutil

from problems.spec import JuryProgram, PlannedCase, ProblemSpec, TestSpec
from tests.judging import as_bytes, c_main, program

SPIN = "for (volatile int forever = 1; forever;);"


def generating(before=""):
    return c_main(
        "int seed = atoi(argv[1]), type = atoi(argv[2]), low = atoi(argv[3]), high = atoi(argv[4]);"
        f'{before} printf("%d %d\\n", low + seed * 7 % (high - low + 1), seed);'
    )


def solving(before=""):
    return c_main(f'int n, x; scanf("%d %d", &n, &x); {before} printf("%d\\n", 2 * n);')


def validating(before=""):
    return c_main(
        f'int n, x; scanf("%d %d", &n, &x); {before} '
        'if (n > (argc > 1 ? atoi(argv[1]) : 1000)) return fputs("n is too large", stderr), 3;'
    )


def planned(name, kind, seed, args="", **more):
    return PlannedCase(name=name, type=kind, seed=seed, args=args.split(), **more)


class Problem:
    def __init__(self, engine):
        self.engine = engine
        plan = [
            planned("small", "tiny", 1),
            planned("some", "random", 2, "40 40 1 1"),
            planned("big", "extreme", 3),
        ]
        self.spec = ProblemSpec(title="Twice", constraints={"n_max": 1000}, case_plan=plan)
        self.put("generator", "gen", generating())
        self.put("validator", "val", validating())
        self.put("solution", "sol", solving(), role="main")
        self.put("solution", "brute", solving(), role="brute")

    def set(self, **fields):
        self.spec = self.spec.replace(**fields)
        return self.spec

    def limit(self, **limits):
        return self.set(limits=self.spec.limits.replace(**limits))

    def put(self, kind, name, source, language="c", **more):
        new = JuryProgram(
            kind=kind, name=name, path=name, program=program(self.engine, source, language), **more
        )
        others = [each for each in self.spec.programs if each.name != name]
        return self.set(programs=[*others, new])

    def drop(self, name):
        return self.set(programs=[each for each in self.spec.programs if each.name != name])

    def type_in(self, name, given, answer=None, **more):
        test = TestSpec(name=name, input=self.store(given), answer=answer and self.store(answer), **more)
        return self.set(tests=[*self.spec.tests, test])

    def store(self, text):
        return self.engine.blobs.put(as_bytes(text))

    def text(self, digest):
        return self.engine.blobs.path(digest).read_text()


def edited(engine, spec, name, old, new):
    """The spec, with one piece of one program's source replaced."""
    [target] = [each for each in spec.programs if each.name == name]
    source = engine.blobs.path(target.program.entry.digest).read_text()
    assert old in source
    changed = target.replace(program=program(engine, source.replace(old, new), target.program.language))
    return spec.replace(programs=[changed if each is target else each for each in spec.programs])


def sandboxed_programs():
    """The children of this process's launchers, and theirs."""
    launchers = [each for each in psutil.Process().children() if each.name() == "launcher"]
    return [each for launcher in launchers for each in launcher.children(True) if each.name() != "launcher"]
