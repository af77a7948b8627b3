from collections.abc import Sequence
from pathlib import Path

from judge.languages.base import Language, Launch, Toolchain, ask
from judge.languages.gcc import BINARY, find_gcc
from judge.languages.sources import Source
from judge.languages.workshop import Argv, Workshop
from judge.sandbox.host_paths import existing, libraries, randomness
from judge.task import Limits


class Rust(Language):
    id, title, suffix, package = "rust", "Rust", ".rs", "rustc"
    flags = ("--edition=2021", "-O", "-Awarnings")
    doubler = """fn main() { let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();
        println!("{}", 2 * line.trim().parse::<i32>().unwrap()); }"""
    out_of_memory = (b"memory allocation of ",)

    def find_toolchain(self) -> Toolchain | None:
        # The rustc on PATH may be rustup's proxy, which needs the user's home folder.
        sysroot, linker = ask("rustc", "--print", "sysroot"), find_gcc("gcc")
        if sysroot is None or linker is None:
            return None
        compiler = Path(sysroot, "bin", "rustc")
        version = ask(compiler, "--version")
        runtime = linker.runtime + randomness() + existing(compiler.parent, Path(sysroot, "lib"))
        return Toolchain(version, compiler, runtime) if version else None

    def build(self, sources: Sequence[Source], target: Path, workshop: Workshop) -> str:
        compiler = self.toolchain.executable
        sysroot = compiler.parent.parent
        units = [
            each.as_utf8() if each is sources[0] or each.path.endswith(".rs") else each for each in sources
        ]
        with workshop.bench(units) as bench:
            argv: Argv = [compiler, *self.flags, f"--sysroot={sysroot}", "--crate-name=main", "-o", BINARY]
            # Rust's own linker finds itself through /proc, which the jail lacks.
            argv += ["-Clink-arg=-fuse-ld=bfd", "-Clink-arg=-s", units[0].argument]
            bench.run(argv, self.toolchain.runtime, env={"LD_LIBRARY_PATH": str(sysroot / "lib")})
            bench.keep(BINARY, target)
        return BINARY

    def launch(self, folder: Path, entry: str, limits: Limits) -> Launch:
        return Launch([str(folder / entry)], libraries() + randomness())
