"""Collects the licences of other people's code that is compiled into the library."""

import json
import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path

from .project import RUSTC, run


def collect(folder: Path, target: str, c_runtime: Path | None = None) -> Path:
    folder.mkdir()
    (folder / "crates.txt").write_text(of_crates(target), encoding="utf-8")
    standard_library = of_standard_library()
    shutil.copy(standard_library, folder / f"rust-std{standard_library.suffix or '.txt'}")
    if c_runtime:
        shutil.copy(c_runtime, folder / "c-runtime.txt")
    return folder


def of_standard_library() -> Path:
    """Where rustup or Debian puts it."""
    docs = Path(run(RUSTC, "--print", "sysroot").strip(), "share/doc")
    found = [*docs.glob("rust*/COPYRIGHT-library.html"), *docs.glob("libstd-rust*-dev/copyright")]
    return found[0] if found else sys.exit(f"found no licence of Rust's library in {docs}")


def of_crates(target: str) -> str:
    """A list of the crates, then each distinct text once."""
    edges = "--edges=normal,no-proc-macro"
    tree = run("cargo", "tree", "--locked", "--target", target, edges, "--prefix=none")
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    metadata = run(
        "cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target
    )
    crates = [
        crate
        for crate in json.loads(metadata)["packages"]
        if crate["source"] and (crate["name"], crate["version"]) in linked
    ]
    folders = {crate["id"]: Path(crate["manifest_path"]).parent for crate in crates}
    listing, users = [], defaultdict(list)
    for crate in crates:
        name = f"{crate['name']} {crate['version']}"
        # Some crates of a workspace leave the text to their siblings.
        siblings = [other for other in crates if other["license"] == crate["license"]]
        candidates = (licence_texts(folders[each["id"]]) for each in [crate, *siblings])
        texts = next(filter(None, candidates), None) or sys.exit(f"found no licence of {name}")
        listing.append(f"{name}: {crate['license']}\n")
        for text in texts:
            users[text].append(name)
    sections = [f"\n{'=' * 79}\n{', '.join(names)}\n\n{text}\n" for text, names in users.items()]
    return "".join(["The hotexpr library contains these Rust crates.\n\n", *listing, *sections])


def licence_texts(crate: Path) -> list[str]:
    names = re.compile("(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
    files = [path for path in sorted(crate.iterdir()) if path.is_file() and names.match(path.name)]
    return [path.read_text(encoding="utf-8").strip("\n") for path in files]
