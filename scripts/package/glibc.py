"""Links against an old glibc with today's compiler, so that the result runs on old systems too."""

import re
import shlex
import sys
from pathlib import Path

from .project import Settings, run


def numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


class OldGlibc:
    def __init__(self, conda_prefix: Path) -> None:
        [self.sysroot] = conda_prefix.resolve().glob("*/sysroot")
        # Debian's libgcc needs Debian's glibc.
        [self.libgcc] = conda_prefix.resolve().glob("lib/gcc/*/*")
        [self.loader] = self.sysroot.glob("lib64/ld-2.*.so")
        self.version = self.loader.stem.removeprefix("ld-")

    def link_settings(self) -> Settings:
        # A cross compiler looks in its own folders before the sysroot, but after these.
        first = [f"-B{folder}" for folder in [self.libgcc, self.sysroot / "usr/lib64"]]
        search = f"-Wl,-rpath-link,{self.sysroot}/lib64:{self.libgcc}"
        flags = shlex.join([f"--sysroot={self.sysroot}", *first, search])
        return {f"CMAKE_{kind}_LINKER_FLAGS": flags for kind in ["EXE", "SHARED", "MODULE"]}

    def launcher(self) -> list[str]:
        """The words before a program that run it on this glibc."""
        return [str(self.loader), "--library-path", f"{self.loader.parent}:{self.libgcc}"]

    def check(self, library: Path) -> None:
        listing = run("readelf", "--dynamic", "--version-info", library)
        newest = max(re.findall(r"GLIBC_([\d.]+)", listing), key=numbers)
        if numbers(newest) > numbers(self.version) or "GLIBC_ABI" in listing:
            sys.exit(f"{listing}{library.name} needs a newer glibc than {self.version}")
        if re.search(r"\((RPATH|RUNPATH)\)", listing):
            sys.exit(f"{listing}{library.name} looks for libraries in the builder's folders")
        print(f"{library.name} needs glibc {newest}")
