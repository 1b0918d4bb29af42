"""Collects the licences of other people's code that is compiled into the library."""

import json
import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from .project import RUSTC, run

# An entry of `cargo metadata`.
Crate = dict[str, Any]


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
    listing, users = [], defaultdict(list)
    for crate in crates:
        name = f"{crate['name']} {crate['version']}"
        listing.append(f"{name}: {crate['license']}\n")
        texts = licence_texts(crate)
        if not texts:
            listing.append(f"    {copyright_of(crate)}\n")
            texts = standard_texts(crate["license"], crates)
        for text in texts:
            users[text].append(name)
    sections = [f"\n{'=' * 79}\n{', '.join(names)}\n\n{text}\n" for text, names in users.items()]
    return "".join(["The hotexpr library contains these Rust crates.\n\n", *listing, *sections])


def licence_texts(crate: Crate) -> list[str]:
    names = re.compile("(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
    files = sorted(Path(crate["manifest_path"]).parent.iterdir())
    chosen = [path for path in files if path.is_file() and names.match(path.name)]
    return [path.read_text(encoding="utf-8").strip("\n") for path in chosen]


def standard_texts(licence: str, crates: list[Crate]) -> list[str]:
    """For a crate that comes with none: the plainest of the others', less its copyright."""
    others = [licence_texts(crate) for crate in crates if crate["license"] == licence]
    if not any(others):
        sys.exit(f"found no text of the licence {licence}")
    plainest = min(filter(None, others), key=lambda texts: sum(map(len, texts)))
    return [re.sub(r"^Copyright .*\n+", "", text, flags=re.MULTILINE) for text in plainest]


def copyright_of(crate: Crate) -> str:
    source = Path(crate["manifest_path"]).with_name("src") / "lib.rs"
    stated = re.search(r"^// *(Copyright .*)", source.read_text(encoding="utf-8"), re.MULTILINE)
    return stated[1] if stated else f"Copyright {', '.join(crate['authors']) or 'its authors'}"
