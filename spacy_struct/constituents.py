"""Constituency trees on a Doc: one stored record per sentence."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from . import storage
from .brackets import Bracketing, escape, parse_brackets, unescape
from .errors import StructError
from .tree import DOC_LABEL, Tree

KIND = "tree"
Node = tuple[int, int, str, float | None]
"""First token, end token, label and score."""


def store_sentences(
    doc: Doc, sentences: Iterable[Sequence[Node]], model: str | None = None
) -> None:
    """Store each sentence's nodes, given in pre-order, and the fingerprint of their parser."""
    starts, ends = _token_offsets(doc)
    for nodes in sentences:
        origin = starts[nodes[0][0]]
        stored = [[starts[i] - origin, ends[j - 1] - origin, label, p] for i, j, label, p in nodes]
        storage.write(doc[nodes[0][0] : nodes[0][1]], KIND, {"nodes": stored, "model": model})


def store_sentence(doc: Doc, nodes: Sequence[Node], model: str | None = None) -> None:
    store_sentences(doc, [nodes], model)


def _token_offsets(doc: Doc) -> tuple[list[int], list[int]]:
    starts = doc.to_array("IDX")
    return starts.tolist(), (starts + doc.to_array("LENGTH")).tolist()


def phrase_bounds(doc: Doc) -> list[tuple[int, int]]:
    """The first and end token of each node of two tokens or more, without building the trees."""
    starts, ends = _token_offsets(doc)
    first = {offset: i for i, offset in enumerate(starts)}
    last = {offset: i + 1 for i, offset in enumerate(ends)}
    found = [
        (first.get(origin + start, len(doc)), last.get(origin + end, 0))
        for record in storage.read(doc, KIND)
        for origin in [record.span.start_char]
        for start, end, _, _ in record.data["nodes"]
    ]
    return [(i, j) for i, j in found if j - i > 1]


def sentence_trees(doc: Doc) -> list[Tree]:
    return [build_tree(record) for record in storage.read(doc, KIND)]


def get_constituency_tree(doc: Doc) -> Tree | None:
    sentences = sentence_trees(doc)
    return Tree(doc[:], DOC_LABEL, sentences) if sentences else None


def tree_around(span: Span) -> Tree | None:
    """The tree of the sentence that holds the span."""
    for record in storage.read(span.doc, KIND, covering=span):
        tree = build_tree(record)
        tree.defer_parent(partial(get_constituency_tree, span.doc))
        return tree
    return None


def set_constituency_tree(doc: Doc, value: Any) -> None:
    """Replace the Doc's trees: with a Tree, Penn brackets, an `nltk.Tree`, a list, or None."""
    items = [] if value is None else list(value) if type(value) in (list, tuple) else [value]
    if all(isinstance(item, Tree) for item in items):
        sentences = nodes_from_trees(doc, items)
    else:
        text = "\n".join(_as_brackets(item) for item in items)
        sentences = nodes_from_brackets(doc, parse_brackets(text, "the given tree"))
    storage.clear(doc, KIND)
    store_sentences(doc, sentences)


def nodes_from_brackets(doc: Doc, trees: Iterable[Bracketing]) -> list[list[Node]]:
    """Lay bracketed sentences over the Doc's tokens, which must be the same words."""
    tokens = [token for token in doc if not token.is_space]
    sentences: list[list[Node]] = []
    done = 0
    for tree in trees:
        own = tokens[done : done + len(tree.words)]
        found = [unescape(escape(token.text)) for token in own]
        if found != tree.words:
            raise StructError(f"The tree's words {tree.words} are not the Doc's tokens {found}.")
        done += len(own)
        sentences += split_sentences(
            [(own[i].i, own[j - 1].i + 1, tag, None) for i, j, tag in tree.nodes]
        )
    if done < len(tokens):
        raise StructError(f"The tree has {done} words, and the Doc has {len(tokens)}.")
    return sentences


def split_sentences(nodes: list[Node]) -> list[list[Node]]:
    """The nodes of each sentence, from those of one sentence or of a whole Doc's tree."""
    sentences: list[list[Node]] = []
    for node in nodes[nodes[0][2] == DOC_LABEL :]:
        if not sentences or node[0] >= sentences[-1][0][1]:
            sentences.append([])
        sentences[-1].append(node)
    return sentences


def _as_brackets(item: Any) -> str:
    if isinstance(item, str | Tree):
        return str(item)
    if not hasattr(item, "label"):
        raise StructError(f"Expected a Tree, Penn brackets or an nltk.Tree, not {item!r}.")
    parts = (escape(part) if isinstance(part, str) else _as_brackets(part) for part in item)
    return f"({escape(item.label())} {' '.join(parts)})"


def nodes_from_trees(doc: Doc, trees: list[Tree]) -> list[list[Node]]:
    roots = [r for tree in trees for r in (tree.children if tree.label == DOC_LABEL else [tree])]
    _check_order(doc, roots, 0, len(doc))
    for node in (node for root in roots for node in root.walk()):
        _check_order(doc, node.children, node.span.start, node.span.end)
    return [
        [
            (n.span.start, n.span.end, n.label, None if n.score is None else float(n.score))
            for n in root.walk()
        ]
        for root in roots
    ]


def _check_order(doc: Doc, siblings: list[Tree], start: int, end: int) -> None:
    for node in siblings:
        span = node.span
        if not start <= span.start < span.end <= end:
            raise StructError(
                f"The node over {span.text!r} is empty, overlaps the sibling before it, "
                "or reaches outside its parent."
            )
        if span.doc is not doc and doc[span.start : span.end].text != span.text:
            raise StructError(f"The node over {span.text!r} belongs to a Doc with other tokens.")
        start = span.end


def build_tree(record: storage.Record) -> Tree:
    path: list[Tree] = []
    for start, end, label, score in record.data["nodes"]:
        span = record.resolve(start, end)
        if span is None:
            storage.warn_dropped(KIND)
            continue
        node = Tree(span, label, score=score)
        while len(path) > 1 and path[-1].span.end < span.end:
            path.pop()
        if path:
            path[-1].add_child(node)
        path.append(node)
    return path[0]
