"""Parses the scalar part of the formula language, without user functions.

It shares nothing with the library's parser, so that agreeing values check both.
"""

import re
from dataclasses import dataclass

TOKEN = re.compile(
    r"(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?|\w+|\*\*|&&|\|\||[:=!<>]=|#.*|\n|\S",
)
SYNONYMS = {"**": "^", "||": "|", "or": "|", "&&": "&", "and": "&"}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
NOT_LEVEL, SIGN_LEVEL = 4, 8
LEVELS = {"?": 1, "|": 2, "&": 3, "+": 6, "-": 6, "*": 7, "/": 7, "%": 7, "^": 9}
LEVELS |= dict.fromkeys(COMPARISONS, 5)


class UnsupportedError(Exception):
    """The text is beyond what the benchmark can translate."""


@dataclass(frozen=True)
class Apply:
    """An operator or a function, with its arguments."""

    name: str
    args: "tuple[Expression, ...]"


Expression = float | str | Apply


class Parser:
    def __init__(self, source: str) -> None:
        tokens = [token for token in TOKEN.findall(source) if token[0] != "#"]
        self.rest: list[str] = [";"]  # reversed
        # A line break is dropped: a statement ends where the next token cannot continue it.
        self.rest += (token for token in reversed(tokens) if token != "\n")

    def take(self, token: str) -> bool:
        if found := self.rest[-1] == token:
            self.rest.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise UnsupportedError(f"expected '{token}', found '{self.rest[-1]}'")

    def expression(self, lowest: int = 0) -> Expression:
        left = self.operand()
        while True:
            operator = SYNONYMS.get(self.rest[-1], self.rest[-1])
            level = LEVELS.get(operator, -1)
            if level < lowest:
                return left
            self.rest.pop()
            if operator == "?":
                then = self.expression()
                self.expect(":")
                left = Apply("if", (left, then, self.expression()))
            else:
                right = self.expression(level if operator == "^" else level + 1)
                left = Apply(operator, (left, right))

    def operand(self) -> Expression:
        token = self.rest.pop()
        if token == "(":
            inner = self.expression()
            self.expect(")")
            return inner
        if token == "+":
            return self.expression(SIGN_LEVEL)
        if token in ("-", "!"):
            return Apply("negate" if token == "-" else "!", (self.expression(SIGN_LEVEL),))
        if token == "not" and re.match(r"[\w.(!]", self.rest[-1]):
            return Apply("!", (self.expression(NOT_LEVEL),))
        if re.match(r"\.?\d", token):
            return float(token.lower().replace("d", "e"))
        if not token.isidentifier():
            raise UnsupportedError(f"unexpected '{token}'")
        if not self.take("("):
            return token
        args = [self.expression()]
        while self.take(","):
            args.append(self.expression())
        self.expect(")")
        return Apply(token.lower(), tuple(args))


def parse(source: str) -> tuple[dict[str, Expression], list[Expression]]:
    """The definitions, and the bare expressions."""
    parser = Parser(source)
    definitions: dict[str, Expression] = {}
    bare: list[Expression] = []
    while parser.rest:
        if parser.take(";"):
            continue
        if parser.rest[-2] in ("=", ":="):
            name = parser.rest.pop()
            parser.rest.pop()
            definitions[name] = parser.expression()
        else:
            bare.append(parser.expression())
    return definitions, bare
