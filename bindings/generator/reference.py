"""Writes the C reference of the manual, from the header's declarations and comments."""

import re
import textwrap
from collections.abc import Collection
from typing import NamedTuple

_INTRODUCTION = """\
# C reference

<!-- Generated from hotexpr.h by `./dev generate`: do not edit. -->

Every function, type and constant of [`hotexpr.h`](../include/hotexpr.h). Start with
[the tutorial](tutorial.md). [The conventions](c.md#conventions) for errors, counts, freeing and
threads hold for all of them.
"""
_WIDTH = 100


class _Item(NamedTuple):
    name: str
    comment: str
    code: str


class _Section(NamedTuple):
    title: str
    introduction: str
    items: list[_Item]


def _prose(comment: str) -> str:
    return re.sub(r"^ ?\*(?: |$)", "", comment, flags=re.MULTILINE).strip()


def _item(block: str) -> _Item:
    parts = re.fullmatch(r"(?:/\*\*(.*?)\*/\n)?(.*)", block, re.DOTALL)
    assert parts
    code = re.sub(r"HX_API\s", "", parts[2])
    names = re.findall(r"hx_\w+", re.split(r"[({;]", code.replace("(*", ""))[0])
    return _Item(names[-1] if names else "", _prose(parts[1] or ""), code)


def _sections(header: str) -> list[_Section]:
    body = header[: header.rindex("#ifdef __cplusplus")]
    _, *parts = re.split(r"/\* -+\n(.*?)\n \* -+ \*/", body, flags=re.DOTALL)
    sections = []
    for comment, declarations in zip(parts[::2], parts[1::2], strict=True):
        title, _, introduction = _prose(comment).partition(". ")
        items = list(map(_item, declarations.strip().split("\n\n")))
        sections.append(_Section(title.removesuffix("."), introduction, items))
    return sections


def _markdown(prose: str, names: Collection[str]) -> str:
    """Links the API's names, and keeps a `*` outside code from starting emphasis."""

    def convert(match: re.Match[str]) -> str:
        if not match[0].startswith("`"):
            return "\\" + match[0]
        return f"[{match[0]}](#{match[0][1:-1]})" if match[0][1:-1] in names else match[0]

    return re.sub(r"`[^`]*`|[*<]", convert, prose)


def _declaration(code: str) -> str:
    """The header has a line for each argument, which is too long for a page."""
    if "{" in code:
        return code
    words = " ".join(code.replace("struct hx_", "hx_").split()) if "(" in code else code
    # Only the blank after a comma may become a line break.
    glued = re.sub(r"(?<!,) ", "\0", words)
    return textwrap.fill(glued, _WIDTH, subsequent_indent=" " * 4).replace("\0", " ")


def _constants(code: str, names: Collection[str]) -> str:
    found = re.findall(r"/\*\*(.*?)\*/\s*(HX_\w+) = ([^,\n]+)", code, re.DOTALL)
    assert len(found) == code.count(" = ") - sum(comment.count(" = ") for comment, _, _ in found)
    rows = (
        f"| `{name}` | {value} | {_markdown(' '.join(text.replace('* ', ' ').split()), names)} |\n"
        for text, name, value in found
    )
    return "| Constant | Value | Meaning |\n| --- | --- | --- |\n" + "".join(rows)


def _is_float_version(item: _Item) -> bool:
    return re.match(r"`hx_\w+` in float\b", item.comment) is not None


def _anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def page(header: str) -> str:
    sections = _sections(header)
    names = {it.name for section in sections for it in section.items if not _is_float_version(it)}
    blocks = [_INTRODUCTION, "".join(f"- [{it.title}](#{_anchor(it.title)})\n" for it in sections)]
    for title, introduction, items in sections:
        blocks.append(f"## {title}\n")
        if introduction:
            blocks.append(_markdown(introduction, names) + "\n")
        rows = ""
        for item in items:
            meaning = _markdown(item.comment, names)
            if _is_float_version(item):
                rows += f"| `{item.name}` | {meaning} |\n"
            elif not item.name:
                blocks.append(_constants(item.code, names))
            else:
                code = f"```c fragment\n{_declaration(item.code)}\n```\n"
                blocks += [f"### {item.name}\n", code, meaning + "\n"]
        if rows:
            blocks.append("| Name | Is |\n| --- | --- |\n" + rows)
    return "\n".join(blocks)
