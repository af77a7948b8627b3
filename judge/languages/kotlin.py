import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from judge.languages.base import Toolchain
from judge.languages.jvm import CLASSES, COMPILER_VM_FLAGS, JvmLanguage, find_jdk, jvm_env, main_class
from judge.languages.sources import Source
from judge.languages.workshop import Argv, Workshop
from judge.sandbox.host_paths import existing

_PRELOADER = "org.jetbrains.kotlin.preloading.Preloader"
_COMPILER = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"


class Kotlin(JvmLanguage):
    id, title, suffix, package = "kotlin", "Kotlin", ".kt", "kotlin"
    flags = ("-nowarn", "-jvm-target", "1.8")
    doubler = "fun main() { println(2 * readLine()!!.toInt()) }"

    @cached_property
    def _home(self) -> Path:
        return Path(shutil.which("kotlinc") or "/").resolve().parent.parent

    def find_toolchain(self) -> Toolchain | None:
        jdk, compiler = find_jdk(), self._home / "lib" / "kotlin-compiler.jar"
        if jdk is None or not compiler.exists():
            return None
        stamp = self._home / "build.txt"  # asking the compiler would take seconds
        version = stamp.read_text().strip() if stamp.exists() else f"of {compiler.stat().st_size} bytes"
        # Debian's jars are links into the folder that it shares between all Java libraries.
        own = existing(self._home, compiler.resolve().parent)
        return Toolchain(f"kotlinc {version}, {jdk.version}", jdk.executable, jdk.runtime + own)

    def class_path(self) -> list[Path]:
        jars = (self._home / "lib" / f"kotlin-stdlib{part}.jar" for part in ("", "-jdk7", "-jdk8"))
        return [jar for jar in jars if jar.exists()]

    def build(self, sources: Sequence[Source], target: Path, workshop: Workshop) -> str:
        units = [each.as_utf8() for each in sources if each is sources[0] or each.path.endswith(".kt")]
        if len(units) == 1:
            units = [Source("Main.kt", units[0].content)]
        java = self.toolchain.executable
        with workshop.bench(units) as bench:
            # What the kotlinc script does, without needing a shell.
            argv: Argv = [
                java,
                *COMPILER_VM_FLAGS,
                f"-Djava.io.tmpdir={bench.folder}",
                f"-Dkotlin.home={self._home}",
            ]
            argv += ["-cp", self._home / "lib" / "kotlin-preloader.jar", _PRELOADER]
            argv += ["-cp", self._home / "lib" / "kotlin-compiler.jar", _COMPILER]
            argv += [*self.flags, "-d", CLASSES, *(unit.argument for unit in units)]
            bench.run(argv, self.toolchain.runtime, env=jvm_env(java))
            bench.keep(CLASSES, target)
        return main_class(target / CLASSES, [f"{Path(units[0].path).stem.title()}Kt", "Main"])
