"""Rewrites the generated files; with --check, only names those that are stale."""

import sys
from pathlib import Path

from . import fortran, header, python, reference

ROOT = Path(__file__).resolve().parents[2]


def main() -> None:
    source = (ROOT / "include/hotexpr.h").read_text()
    api = header.parse(source)
    folder = ROOT / "bindings/fortran"
    files = {folder / "src" / name: text for name, text in fortran.files(api, folder).items()}
    files[ROOT / "bindings/python/hotexpr/_c.py"] = python.module(api)
    files[ROOT / "docs/c-reference.md"] = reference.page(source)
    stale = [path for path, text in files.items() if not path.exists() or path.read_text() != text]
    if "--check" not in sys.argv:
        for path in stale:
            path.write_text(files[path])
    elif stale:
        sys.exit(f"stale: {' '.join(path.name for path in stale)}; run ./dev generate")


main()
