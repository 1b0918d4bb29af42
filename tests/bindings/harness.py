"""Runs commands, finds the programs to test, and builds them as a user's project would."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK = ROOT / "target/bindings"
# Its blocks build on each other, so test_manual.py follows them in order.
TUTORIAL = ROOT / "docs/tutorial.md"
# HOTEXPR_PROFILE=dev is quicker to rebuild.
CARGO = {
    "HOTEXPR_CARGO_PROFILE": os.environ.get("HOTEXPR_PROFILE", "release"),
    "HOTEXPR_CARGO_TARGET_DIR": ROOT / "target",
}
WARNINGS = "-Wall -Wextra -Werror -pedantic"
# Older sanitizers cannot place their memory beside a position-independent program on newer kernels.
CHECKS = f"-O1 {WARNINGS} -pthread -fsanitize=address -no-pie"
LANGUAGES = {
    ".c": ("C", f"-std=c99 {CHECKS}"),
    ".cpp": ("CXX", f"-std=c++17 {CHECKS}"),
    ".f90": ("Fortran", f"-std=f2008 {CHECKS} -Wno-compare-reals -fopenmp -fcheck=bounds"),
}
# Fortran never frees the variables of a main program.
FORTRAN_MAIN = {"ASAN_OPTIONS": "detect_leaks=0"}


def run(*command, env=None, status=0, **options):
    """What the command printed: to stdout, or to stderr if it is meant to fail."""
    env = os.environ | {name: str(value) for name, value in (env or {}).items()}
    command = [str(word) for word in command]
    done = subprocess.run(command, env=env, capture_output=True, text=True, **options)
    assert done.returncode == status, f"{' '.join(command)}\n{done.stdout}\n{done.stderr}"
    return done.stderr if status else done.stdout


def configure(source, build, **variables):
    defines = [f"-D{name}={value}" for name, value in variables.items()]
    run("cmake", "-G", "Ninja", "-S", source, "-B", build, *defines)


def pkg_config(prefix, *questions):
    env = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    return run("pkg-config", *(questions or ["--cflags", "--libs"]), "hotexpr", env=env).split()


@dataclass
class Example:
    """A fenced block of the docs, and the `output` block that comes right after it, if one does."""

    path: Path
    output: str | None


def fenced_blocks(page):
    """Matches with a block's language, the words after that, its text, and its output or None."""
    fences = r"^```(\S*)([^\n]*)\n(.*?)^```\n(?:\s*^```output\n(.*?)^```\n)?"
    blocks = re.finditer(fences, page.read_text() + "\n", re.DOTALL | re.MULTILINE)
    return [block for block in blocks if "fragment" not in block[2]]


def doc_examples():
    suffixes = {"c": ".c", "cpp": ".cpp", "fortran": ".f90", "python": ".py"}
    (WORK / "docs").mkdir(parents=True, exist_ok=True)
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        if page == TUTORIAL:
            continue
        blocks = [block for block in fenced_blocks(page) if block[1] in suffixes]
        outputs = sum(block[4] is not None for block in blocks)
        assert outputs == page.read_text().count("```output"), f"{page}: an output is not checked"
        for number, block in enumerate(blocks, 1):
            path = WORK / "docs" / f"{page.stem}{number}{suffixes[block[1]]}"
            if not path.exists() or path.read_text() != block[3]:
                path.write_text(block[3])
            yield Example(path, block[4])


def name_of(source):
    return f"{source.parent.name}-{source.stem}"


EXAMPLES = list(doc_examples())
# Each checks itself, and fails by its exit status.
PROGRAMS = [
    path for kind in ["c/*.c", "cpp/*.cpp", "fortran/*.f90"] for path in sorted(HERE.glob(kind))
]
assert EXAMPLES and PROGRAMS


class Consumers:
    """A separate CMake project for each language."""

    def __init__(self, prefix):
        self.prefix, self.configured = prefix, set()

    def build(self, source, linkage="shared"):
        language, flags = LANGUAGES[source.suffix]
        build = WORK / f"consumer-{language}"
        if language not in self.configured:
            known = [*PROGRAMS, *ROOT.glob("examples-*/*"), *(each.path for each in EXAMPLES)]
            sources = sorted(path for path in known if path.suffix == source.suffix)
            configure(
                HERE / "consumer",
                build,
                LANGUAGE=language,
                CMAKE_PREFIX_PATH=self.prefix,
                NAMES=";".join(map(name_of, sources)),
                SOURCES=";".join(map(str, sources)),
                **{f"CMAKE_{language}_FLAGS": flags},
            )
            self.configured.add(language)
        target = f"{name_of(source)}-{linkage}"
        run("cmake", "--build", build, "--target", target)
        return build / target
