"""Penn bracket notation: escaping words, and parsing brackets into plain lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .errors import FormatError

_ESCAPES = {"(": "-LRB-", ")": "-RRB-"}
_UNESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPED = re.compile("|".join(_UNESCAPES))
_TOKEN = re.compile(r"[()\n]|[^\s()]+")
_TRACE = "-NONE-"
_WRAPPERS = ("", "ROOT", "TOP")


@dataclass
class Bracketing:
    """A sentence's words, and its nodes in pre-order as (first word, end word, label)."""

    words: list[str] = field(default_factory=list)
    nodes: list[tuple[int, int, str]] = field(default_factory=list)
    tags: dict[int, str] = field(default_factory=dict)


def escape(text: str) -> str:
    """Make text safe to stand as one word or label between brackets."""
    return re.sub(r"[()\s]", lambda match: _ESCAPES.get(match[0], "_"), text)


def unescape(word: str) -> str:
    return _ESCAPED.sub(lambda match: _UNESCAPES[match[0]], word)


def parse_brackets(text: str, source: str, line: int = 1) -> Iterator[Bracketing]:
    """Read every tree in `text`, without traces, function tags or an outer ROOT bracket."""
    words: list[str] = []
    nodes: list[list] = []  # [start, end, label]
    open_nodes: list[int] = []
    first_line = line
    previous = ""
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
            continue
        if token == "(":
            if not open_nodes:
                words, nodes, first_line = [], [], line
            open_nodes.append(len(nodes))
            nodes.append([len(words), None, ""])
        elif not open_nodes:
            raise FormatError(source, line, f"{token!r} stands outside every bracket")
        elif token == ")":
            nodes[open_nodes.pop()][1] = len(words)
            if not open_nodes and words:
                yield _tidy(words, nodes)
        elif previous == "(":
            nodes[-1][2] = token
        elif nodes[open_nodes[-1]][2] != _TRACE:
            words.append(unescape(token))
        previous = token
    if open_nodes:
        raise FormatError(source, first_line, "the tree that starts here is never closed")


def _tidy(words: list[str], nodes: list[list]) -> Bracketing:
    kept = [(start, end, label) for start, end, label in nodes if end > start]
    if len(kept) > 1 and kept[0][2] in _WRAPPERS and kept[1][:2] == kept[0][:2]:
        del kept[0]
    # The innermost node over a word comes last, and holds its tag.
    innermost = {start: index for index, (start, end, _) in enumerate(kept) if end - start == 1}
    tidied = [
        (start, end, label if innermost.get(start) == index else _category(label))
        for index, (start, end, label) in enumerate(kept)
    ]
    return Bracketing(words, tidied, {word: kept[index][2] for word, index in innermost.items()})


def _category(label: str) -> str:
    """NP for NP-SBJ-1 or NP=2."""
    return re.split("[-=]", label)[0] or label
