import shutil
import sys

import pytest
from harness import CARGO, ROOT, WARNINGS, WORK, Consumers, configure, run

# These run inside the wheel's own environment.
collect_ignore = ["python"]


@pytest.fixture(scope="session")
def build():
    configure(ROOT, WORK / "build", CMAKE_INSTALL_LIBDIR="lib", **CARGO)
    run("cmake", "--build", WORK / "build")
    return WORK / "build"


@pytest.fixture(scope="session")
def prefix(build, tmp_path_factory):
    """An install that has been moved."""
    first, moved = tmp_path_factory.mktemp("install") / "first", WORK / "moved"
    run("cmake", "--install", build, "--prefix", first)
    shutil.rmtree(moved, ignore_errors=True)
    return shutil.move(first, moved)


@pytest.fixture(scope="session")
def consumers(prefix):
    return Consumers(prefix)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    defines = CARGO | {"CMAKE_C_FLAGS": WARNINGS}
    settings = [f"-Ccmake.define.{name}={value}" for name, value in defines.items()]
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, *settings, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def python(wheel, tmp_path_factory):
    """The interpreter of a clean environment outside the checkout, with the wheel installed."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    interpreter = folder / "bin/python"
    pip = [sys.executable, "-m", "pip", "--python", interpreter, "install", "--no-compile"]
    wanted = [
        f"{wheel}[scipy,sympy]",
        "pytest",
        "sympy==1.14.0",
        "pandas==3.1.2",
        "xarray==2026.9.0",
    ]
    run(*pip, "-c", ROOT / "scripts/requirements.txt", *wanted)
    return interpreter
