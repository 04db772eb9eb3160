"""A Doc's annotations as plain text."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from ..constituents import sentence_trees
from ..relation import get_relations, has_relations
from ..runtime.script import to_wylie
from ..tree import Tree
from .relations import entity_name
from .trees import caption


def describe(doc: Doc) -> str:
    parts = ["\n".join([*_outline(tree), "", str(tree)]) for tree in sentence_trees(doc)]
    if has_relations(doc):
        parts.append(_relations(doc))
    if doc.has_annotation("DEP"):
        rows = [[str(t.i + 1), to_wylie(t), t.pos_, str(t.head.i + 1), t.dep_, t.text] for t in doc]
        # Terminals disagree on how wide Tibetan is, so it comes last.
        parts.append(
            "\n".join(_aligned([["#", "Wylie", "POS", "Head", "Relation", "Word"], *rows]))
        )
    return "\n\n".join(parts)


def _outline(node: Tree, own: str = "", inherited: str = "") -> Iterator[str]:
    yield f"{own}{node.span.text}  {caption(node)}".rstrip()
    if any(child.children for child in node.children):
        for child in node.children:
            branch, stem = ("└─ ", "   ") if child is node.children[-1] else ("├─ ", "│  ")
            yield from _outline(child, inherited + branch, inherited + stem)


def _relations(doc: Doc) -> str:
    rows = [["Head", "Relation", "Tail", "Score"]]
    relations = get_relations(doc)
    rows += [
        [entity_name(r.head), r.label, entity_name(r.tail), f"{r.score:.2f}"] for r in relations
    ]
    header, *lines = _aligned(rows)
    blocks = (
        "\n".join([line, *(f"    Evidence: {sentence.text}" for sentence in relation.evidence)])
        for line, relation in zip(lines, relations, strict=True)
    )
    return "\n".join([header, *blocks])


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
