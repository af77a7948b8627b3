"""Short ways to describe programs and tasks."""

from judge.judging import judge
from judge.languages.registry import LANGUAGES
from judge.programs import Program
from judge.task import Case, Limits, Task

_NAMES = "stdio stdlib string errno fcntl signal unistd pthread sys/mman sys/socket sys/stat sys/syscall"
C_HEADERS = "".join(f"#include <{name}.h>\n" for name in _NAMES.split())


def as_bytes(text):
    return text if isinstance(text, bytes) else text.encode()


def program(engine, source, language="cpp20"):
    return Program.single(language, f"main{LANGUAGES[language].suffix}", engine.blobs.put(as_bytes(source)))


def c_main(body, before=""):
    return f"#define _GNU_SOURCE\n{C_HEADERS}{before}\nint main(int argc, char **argv) {{ {body} }}"


def case(engine, name="1", given="21\n", answer="42\n", points=100, **more):
    put = engine.blobs.put
    return Case(name=name, input=put(as_bytes(given)), answer=put(as_bytes(answer)), points=points, **more)


def task(engine, given="21\n", answer="42\n", points=100, limits=None, **more):
    return Task(tests=[case(engine, "1", given, answer, points)], limits=Limits(**limits or {}), **more)


def run(engine, source, language="cpp20", **task_options):
    return judge(engine, task(engine, **task_options), program(engine, source, language))


def run_c(engine, body, before="", **task_options):
    return run(engine, c_main(body, before), "c", **task_options)
