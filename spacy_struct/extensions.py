"""The `._.` attributes of Docs and Spans."""

from collections.abc import Callable, Iterator
from typing import Any

from spacy.tokens import Doc, Span

from . import storage
from .arcs import dependency_tree_around, get_arcs, get_dependency_tree, set_arcs
from .constituents import (
    KIND,
    get_constituency_tree,
    set_constituency_tree,
    tree_around,
)
from .errors import StructError, warn
from .phrase_vectors import get_phrase_vector
from .relation import get_relations, get_span_relations, set_relations
from .tree import DOC_LABEL, Tree


def get_tree(doc: Doc) -> Tree | None:
    return get_constituency_tree(doc) or get_dependency_tree(doc)


def _tree_around(span: Span) -> Tree | None:
    """The part of `doc._.tree` that holds the span: its sentence if it has one, for speed."""
    if not len(span):
        return None
    around = tree_around if storage.has(span.doc, KIND) else dependency_tree_around
    return around(span) or get_tree(span.doc)


def get_span_tree(span: Span) -> Tree | None:
    """The highest node of a sentence over exactly this span, or the Doc's own node."""
    tree = _tree_around(span)
    found = [
        node
        for node in (tree.walk() if tree else ())
        if (node.span.start, node.span.end) == (span.start, span.end)
    ]
    return next((node for node in found if node.label != DOC_LABEL), found[0] if found else None)


def _chain(span: Span) -> list[Tree]:
    """The nodes over exactly this span, from the top. benepar treats them as one constituent."""
    node = get_span_tree(span)
    chain = [node] if node else []
    while chain and len(below := chain[-1].children) == 1 and len(below[0].span) == len(span):
        chain.append(below[0])
    return chain


def _pieces(span: Span) -> list[Tree]:
    """The largest nodes within a span that is not a constituent."""
    around = _tree_around(span)
    pending = [around] if around else []
    pieces = []
    while pending:
        node = pending.pop()
        if span.start <= node.span.start and node.span.end <= span.end:
            pieces.append(node)
        else:
            pending.extend(reversed(node.children))
    return pieces


def get_labels(span: Span) -> tuple[str, ...]:
    """The phrase labels over the span. As in benepar, a word's tag is not among them."""
    return tuple(node.label for node in _chain(span) if node.children or len(span) > 1)


def get_parse_string(span: Span) -> str:
    return " ".join(str(node) for node in _chain(span)[:1] or _pieces(span))


def get_constituents(span: Span) -> Iterator[Span]:
    last = None
    for top in _chain(span)[:1] or _pieces(span):
        for node in top.walk():
            if (node.span.start, node.span.end) != last:
                last = (node.span.start, node.span.end)
                yield node.span


def get_children(span: Span) -> Iterator[Span]:
    chain = _chain(span)
    return (node.span for node in (chain[-1].children if chain else _pieces(span)))


def get_parent(span: Span) -> Span | None:
    """The smallest constituent that is larger than the span, within its sentence."""
    tree = _tree_around(span)
    larger = [
        node.span
        for node in (tree.walk() if tree else ())
        if node.span.start <= span.start and span.end <= node.span.end
        if len(node.span) > len(span) and node.label != DOC_LABEL
    ]
    return larger[-1] if larger else None


def _read_only(owner: Doc | Span, value: Any) -> None:
    """Without a setter, spaCy would store the value where no getter ever looks."""
    raise StructError(
        "This attribute is derived, and can't be set. Set doc._.tree, doc._.relations, "
        "doc._.arcs or token.head instead."
    )


_EXTENSIONS: list[tuple[Any, str, Callable, Callable | None]] = [
    (Doc, "tree", get_tree, set_constituency_tree),
    (Doc, "dep_tree", get_dependency_tree, None),
    (Doc, "arcs", get_arcs, set_arcs),
    (Doc, "relations", get_relations, set_relations),
    (Span, "tree", get_span_tree, None),
    (Span, "phrase_vector", get_phrase_vector, None),
    (Span, "relations", get_span_relations, None),
    (Span, "labels", get_labels, None),
    (Span, "parse_string", get_parse_string, None),
    (Span, "constituents", get_constituents, None),
    (Span, "children", get_children, None),
    (Span, "parent", get_parent, None),
]


def register_extensions() -> None:
    """Register the extensions. Creating a component does this too."""
    for owner, name, getter, setter in _EXTENSIONS:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter, setter=setter or _read_only)
        elif owner.get_extension(name)[2] is not getter:
            warn(
                f"{owner.__name__}._.{name} belongs to another library and is left alone. "
                f"Call {getter.__module__}.{getter.__name__}() for spacy-struct's value."
            )
