"""Installs by pip that take minutes: `./dev portability`."""

import sys

from harness import CARGO, HERE, ROOT, WARNINGS, run


def test_pip_installs_from_a_git_url(tmp_path):
    run(sys.executable, "-m", "venv", tmp_path)
    run(tmp_path / "bin/pip", "install", f"git+{ROOT.as_uri()}")
    call = "import hotexpr; print(hotexpr.compile('a*x^2', 'x; a')(x=[1, 2], a=2))"
    assert run(tmp_path / "bin/python", "-c", call, cwd=tmp_path) == "[2. 8.]\n"


def test_free_threaded_python(tmp_path):
    tools, python = ROOT / "target/cross/python-free", tmp_path / "bin/python"
    if not tools.exists():
        package = "python-freethreading=3.14"
        run("micromamba", "create", "-qy", "-p", tools, "-c", "conda-forge", package)
    run(tools / "bin/python", "-m", "venv", tmp_path)
    defines = CARGO | {"CMAKE_C_FLAGS": WARNINGS}
    settings = [f"-Ccmake.define.{name}={value}" for name, value in defines.items()]
    run(python, "-m", "pip", "install", "--no-compile", *settings, f"{ROOT}[scipy]", "pytest")
    run(python, "-c", "import sys, hotexpr; assert not sys._is_gil_enabled()")
    folder, names = HERE / "python", ["arrays", "hosts", "programs", "threads", "vectors"]
    tests = [folder / f"test_{name}.py" for name in names]
    run(python, "-m", "pytest", "-q", "-Werror", "--confcutdir", folder, *tests, cwd=tmp_path)
