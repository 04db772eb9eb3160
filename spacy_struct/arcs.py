"""Dependency arcs on a Doc, complete or partial.

Headless words erase spaCy's sentence boundaries, so partial annotation can't live in `token.head`.
It is stored as a record, and a Doc without one is read through `token.head`.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span, Token

from . import storage
from .errors import StructError
from .tree import DOC_LABEL, Tree

KIND = "arcs"
ROOT_LABEL = "ROOT"
UNSPECIFIED_LABEL = "dep"


class Arc(NamedTuple):
    """An arc between two token indices. A sentence's root is its own head."""

    dependent: int
    head: int
    label: str
    rule_made: bool = False


def get_arcs(doc: Doc) -> list[Arc]:
    records = storage.read(doc, KIND)
    if not records:
        return [Arc(token.i, token.head.i, token.dep_) for token in doc if token.dep]
    index = {(token.idx, token.idx + len(token)): token.i for token in doc}
    arcs = []
    for record in records:
        origin = record.span.start_char
        for start, end, head_start, head_end, label, rule_made in record.data:
            dependent = index.get((origin + start, origin + end))
            head = index.get((origin + head_start, origin + head_end))
            if dependent is None or head is None:
                storage.warn_dropped(KIND)
            else:
                arcs.append(Arc(dependent, head, label, rule_made))
    # In a merged Doc, some parts may have records and others only `token.head`.
    recorded = {i for record in records for i in range(record.span.start, record.span.end)}
    arcs += [Arc(t.i, t.head.i, t.dep_) for t in doc if t.dep and t.i not in recorded]
    return sorted(arcs, key=lambda arc: arc.dependent)


def set_arcs(doc: Doc, arcs: Iterable[Arc | tuple[int, int, str]] | None) -> None:
    """Store arcs apart from `token.head`. Words may have no head, or more than one."""
    bounds = [(token.idx, token.idx + len(token)) for token in doc]
    data = []
    for arc in (Arc(*values) for values in arcs or ()):
        if not (0 <= arc.dependent < len(doc) and 0 <= arc.head < len(doc)):
            raise StructError(f"{arc} points outside a Doc of {len(doc)} tokens.")
        data.append([*bounds[arc.dependent], *bounds[arc.head], arc.label, bool(arc.rule_made)])
    storage.clear(doc, KIND)
    if arcs is not None:
        storage.write(doc[:], KIND, data)


def without_cycles(arcs: Iterable[Arc]) -> list[Arc]:
    """Keep the arcs in order, but for those that give a word a second head or close a cycle."""
    kept: dict[int, Arc] = {}
    for arc in arcs:
        above = arc.head
        while above in kept and kept[above].head != above:
            above = kept[above].head
        if arc.dependent not in kept and (above != arc.dependent or arc.head == arc.dependent):
            kept[arc.dependent] = arc
    return list(kept.values())


def set_parse(doc: Doc, heads: np.ndarray, labels: Iterable[str]) -> None:
    """Set every token's head and label, and with them the sentence boundaries."""
    storage.clear(doc, KIND)
    if len(doc):
        offsets = (heads - np.arange(len(doc))).astype(np.uint64)
        add = doc.vocab.strings.add
        hashes = np.fromiter(map(add, labels), dtype=np.uint64, count=len(doc))
        doc.from_array(["HEAD", "DEP"], np.stack([offsets, hashes], axis=1))  # type: ignore[arg-type]


def get_dependency_tree(doc: Doc) -> Tree | None:
    if not len(doc) or not doc.has_annotation("DEP"):
        return None
    return Tree(doc[:], DOC_LABEL, _subtrees(token for token in doc if token.head == token))


def dependency_tree_around(span: Span) -> Tree | None:
    """The dependency tree of the sentence that holds the span."""
    if not span[0].dep:
        return None
    root = [span[0], *span[0].ancestors][-1]
    for tree in _subtrees([root] if span.end <= root.right_edge.i + 1 else []):
        tree.defer_parent(partial(get_dependency_tree, span.doc))
        return tree
    return None


def _subtrees(roots: Iterable[Token]) -> list[Tree]:
    def nodes(tokens: Iterable[Token]) -> list[Tree]:
        words = (t for t in tokens if t.n_lefts or t.n_rights or not t.is_space)
        return [Tree(t.doc[t.left_edge.i : t.right_edge.i + 1], t.dep_, token=t) for t in words]

    trees = nodes(roots)
    pending = list(trees)
    while pending:
        node = pending.pop()
        for child in nodes(node.token.children if node.token else ()):
            node.add_child(child)
            pending.append(child)
    return trees
