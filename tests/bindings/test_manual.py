"""The tutorial works as written, the reference is whole, and each link leads somewhere."""

import re

import pytest
from harness import LANGUAGES, ROOT, TUTORIAL, fenced_blocks, run

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def test_the_tutorial(prefix, tmp_path):
    env = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig", "LD_LIBRARY_PATH": prefix / "lib"}
    strict = f'exec 2>&1; cc() {{ command cc {LANGUAGES[".c"][1]} "$@"; }}\n'
    checked = 0
    for language, words, text, output in (block.groups() for block in fenced_blocks(TUTORIAL)):
        if language == "sh":
            # A program that stops at an error leaves its handles to the system.
            leaks = {"ASAN_OPTIONS": f"detect_leaks={int('||' not in text)}"}
            assert run("sh", "-ec", strict + text, cwd=tmp_path, env=env | leaks) == output
            checked += 1
        else:
            (tmp_path / words.split("file=")[1]).write_text(text)
    assert checked == TUTORIAL.read_text().count("```output") > 0


def test_the_reference_has_every_name_of_the_header():
    header = (ROOT / "include/hotexpr.h").read_text()
    code = re.sub(r"/\*.*?\*/|^#[^\n]*|HX_API", "", header, flags=re.DOTALL | re.MULTILINE)
    reference = (ROOT / "docs/c-reference.md").read_text()
    entries = re.findall(r"^(?:### |\| `)(hx_\w+|HX_\w+)", reference, re.MULTILINE)
    assert sorted(entries) == sorted(set(re.findall(r"\b(?:hx|HX)_\w+", code)))


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in set(re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
