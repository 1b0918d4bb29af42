"""Makes one package, and keeps it if it passes its trial. On Linux, `./dev package` calls this."""

import argparse
import os
import shutil
from pathlib import Path

from . import archive, source, wheel
from .glibc import OldGlibc
from .project import OUT, scratch_folder


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.package", description=__doc__)
    parser.add_argument("kind", choices=["archive", "wheel", "source"])
    parser.add_argument("--old-glibc", type=Path, help="a conda prefix with a sysroot and libgcc")
    parser.add_argument("--toolchain", type=Path, help="for CMake, named after Rust's target")
    parser.add_argument("--notice", type=Path, help="the licence of a C runtime that is linked in")
    options = parser.parse_args()
    glibc = options.old_glibc and OldGlibc(options.old_glibc)
    # This overrides all of the builder's own flags, such as target-cpu=native.
    os.environ["CARGO_ENCODED_RUSTFLAGS"] = ""

    with scratch_folder() as folder:
        if options.kind == "archive":
            package = archive.make(folder, options.toolchain, glibc, options.notice)
            archive.check(package, options.toolchain, glibc)
        elif options.kind == "wheel":
            package = wheel.make(folder, glibc)
            wheel.check(package)
        else:
            package = source.make(folder)
            source.check(package)
        OUT.mkdir(parents=True, exist_ok=True)
        print(f"{shutil.copy(package, OUT)}: {package.stat().st_size / 1e6:.1f} MB")


main()
