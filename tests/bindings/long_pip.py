"""A build from nothing, which takes minutes: `./dev portability`."""

import sys

from harness import ROOT, run


def test_pip_installs_from_a_git_url(tmp_path):
    run(sys.executable, "-m", "venv", tmp_path)
    run(tmp_path / "bin/pip", "install", f"git+{ROOT.as_uri()}")
    call = "import hotexpr; print(hotexpr.compile('a*x^2', 'x; a')(x=[1, 2], a=2))"
    assert run(tmp_path / "bin/python", "-c", call, cwd=tmp_path) == "[2. 8.]\n"
