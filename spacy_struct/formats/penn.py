"""Penn Treebank brackets: a Doc for each tree, with its words, tags and `doc._.tree`."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from spacy.tokens import Doc

from ..brackets import parse_brackets
from ..constituents import split_sentences, store_sentences
from ..errors import StructError
from ..extensions import get_tree
from ..runtime.sentences import set_sentences
from .output import text_output
from .records import MAX_RECORD_LINES, Record
from .source import ReadOptions, read_lines

OPENING = re.compile(r"\(\s*[A-Z0-9-]*\s*\(\s*[A-Z][^\s()]*\s+[^\s)]|\(X [^\s()]+\) *\n\s*\(X ")
MAX_DEPTH = 2_000
_BRACKET = re.compile("[()]")


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    """A tree that never closes is taken to end before the next line that begins with a bracket."""
    source = read_lines(path, options.encoding, checked=False)
    again: deque[tuple[int, str]] = deque()
    lines: list[tuple[int, str]] = []
    depth = 0
    while (item := again.popleft() if again else next(source, None)) or lines:
        if item:
            number, line = item
            start = 0
            for bracket in _BRACKET.finditer(line):
                depth += 1 if bracket[0] == "(" else -1
                if depth > MAX_DEPTH:
                    break
                if depth <= 0:
                    lines.append((number, line[start : bracket.end()]))
                    yield Record.of_lines(_build, path, lines)
                    lines, depth, start = [], 0, bracket.end()
            if lines or line[start:].strip():
                lines.append((number, line[start:]))
        if lines and not (item and 0 < depth <= MAX_DEPTH and len(lines) <= MAX_RECORD_LINES):
            end = next((i for i in range(1, len(lines)) if lines[i][1][:1] == "("), len(lines))
            yield Record.of_lines(_build, path, lines[:end])._replace(data=depth > MAX_DEPTH)
            again.extendleft(reversed(lines[end:]))
            lines, depth = [], 0


def _build(record: Record, options: ReadOptions) -> Iterator[Doc]:
    if record.data:
        raise StructError(f"this tree is never closed, or is over {MAX_DEPTH:,} brackets deep")
    text = "\n".join(line for _, line in record.lines).replace("\ufeff", "")
    for tree in parse_brackets(text, str(record.path), record.lines[0][0]):
        places = range(len(tree.words))
        doc = Doc(
            options.nlp.vocab,
            words=tree.words,
            spaces=[i < places[-1] for i in places],
            tags=[tree.tags.get(i, "") for i in places],
        )
        sentences = split_sentences([(*node, None) for node in tree.nodes])
        set_sentences(doc, np.isin(places, [0, *(nodes[0][0] for nodes in sentences)]))
        store_sentences(doc, sentences)
        yield doc


def write(docs: Iterable[Doc], path: Path) -> None:
    """A line for each sentence."""
    with text_output(path) as file:
        for doc in docs:
            tree = get_tree(doc)
            if tree is None and doc.text.strip():
                raise StructError(f"Can't write Penn brackets: {doc[:8].text!r} has no tree.")
            file.writelines(f"{sentence}\n" for sentence in (tree.children if tree else ()))
