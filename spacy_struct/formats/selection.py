"""Choosing, joining and counting a corpus's Docs on their way to a file."""

import heapq
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.util import minibatch

from ..arcs import get_arcs, set_arcs
from ..constituents import KIND as TREE
from ..errors import FormatError, StructError
from ..relation import get_relations
from ..runtime.sentences import sentence_bounds
from ..storage import forget_doc_id, read
from .source import read_lines


def select_folds(files: list[Path], folds: str) -> list[Path]:
    """With "0,5/10", the files whose position in their folder, modulo 10, is 0 or 5."""
    match = re.fullmatch(r"(\d+(?:,\d+)*)/(\d+)", folds)
    kept = {int(fold) for fold in match[1].split(",")} if match else set()
    if not match or max(kept) >= int(match[2]):
        raise StructError(f"Can't read the folds '{folds}'. Write them as in 0,5/10.")
    positions: Counter[Path] = Counter()
    selected = []
    for path in files:
        if positions[path.parent] % int(match[2]) in kept:
            selected.append(path)
        positions[path.parent] += 1
    return selected


def select_listed(files: list[Path], listing: Path) -> list[Path]:
    """The files whose names, with or without their suffix, are the lines of `listing`."""
    known = {name: path for path in files for name in (path.stem, path.name)}
    selected = set()
    for number, line in read_lines(listing):
        if name := line.strip():
            if name not in known:
                raise FormatError(listing, number, f"no input file is named '{name}'")
            selected.add(name)
    return [path for path in files if selected & {path.stem, path.name}]


def parse_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)-(\d+)", text)
    if not match or not 0 < int(match[1]) <= int(match[2]):
        raise StructError(f"Can't read the range '{text}'. Write it as in 3-20.")
    return int(match[1]), int(match[2])


def bare_sentences(docs: Iterable[Doc], min_length: int, max_length: int) -> Iterator[Doc]:
    """Each distinct sentence as a Doc of words alone: any annotation is left behind."""
    seen = set()
    for doc in docs:
        for start, end in sentence_bounds(doc):
            words = tuple(token.text for token in doc[start:end] if not token.is_space)
            if min_length <= len(words) <= max_length and words not in seen:
                seen.add(words)
                starts: list = [i == 0 for i in range(len(words))]
                yield Doc(doc.vocab, words=list(words), sent_starts=starts)


def sample_docs(docs: Iterable[Doc], size: int) -> Iterator[Doc]:
    """Up to `size` Docs, shuffled. The same input gives the same sample."""
    draw = random.Random(0).random
    return iter(heapq.nsmallest(size, docs, key=lambda doc: draw()))


def drop_sparse_arcs(doc: Doc, min_share: float) -> Doc:
    if len({arc.dependent for arc in get_arcs(doc)}) < min_share * len(doc):
        set_arcs(doc, [])
    return doc


def join_docs(docs: Iterable[Doc], size: int) -> Iterator[Doc]:
    for group in minibatch(docs, size):
        if len(group) == 1:
            yield group[0]
        else:
            for doc in group:
                forget_doc_id(doc)
            yield Doc.from_docs(group)


def counted(docs: Iterable[Doc], counts: Counter[str], inputs: list[str]) -> Iterator[Doc]:
    """Pass the Docs on, adding what they hold to `counts`. Having none is an error."""
    for doc in docs:
        arcs = get_arcs(doc)
        rule_made = sum(arc.rule_made for arc in arcs)
        counts.update(
            {
                "docs": 1,
                "tokens": len(doc),
                "trees": len(read(doc, TREE)),
                "arcs": len(arcs) - rule_made,
                "rule-made arcs": rule_made,
                "mentions": sum(map(len, doc.spans.values())),
                "relations": len(get_relations(doc)),
            }
        )
        yield doc
    if not counts["docs"]:
        raise StructError(f"Found no documents in {', '.join(inputs)}.")
