"""Writing brat standoff: a `.txt` and an `.ann` file for each Doc."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..arcs import get_arcs
from ..errors import warn
from ..relation import Entity, Relation, get_relations, linked_id
from .brat import PLAIN_ID
from .export import all_mentions, evidence_field, mention_of, named, one_line
from .standoff import Mention
from .universal import NO_TAG, UPOS

_FRAGMENT = re.compile(r"\S(?:[^\r\n]*\S)?")


def write(docs: Iterable[Doc], folder: Path) -> None:
    for name, doc in named(docs):
        stem = base = re.sub(r"^\.|[^\w.-]", "_", name)[:60]
        copies = itertools.count(2)
        while (folder / f"{stem}.ann").exists():
            stem = f"{base}-{next(copies)}"
        relations = get_relations(doc)
        mentions = all_mentions(doc, relations)
        if mentions and get_arcs(doc):
            warn("A brat file holds mentions or arcs, not both. The arcs are left out.")
        lines = _mention_lines(doc, mentions, relations) if mentions else _treebank_lines(doc)
        (folder / f"{stem}.txt").write_bytes(doc.text.encode())
        (folder / f"{stem}.ann").write_bytes("".join(f"{line}\n" for line in lines).encode())


def _word(label: str) -> str:
    return re.sub(r"\s", "_", label) or "_"


def _span_line(name: str, label: str, text: str, start: int, end: int) -> str:
    """A span can't cross a line break, so it has a fragment on each line."""
    parts = list(_FRAGMENT.finditer(text, start, end))
    offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
    return f"{name}\t{_word(label)} {offsets}\t{one_line(' '.join(part[0] for part in parts))}"


def _mention_lines(doc: Doc, mentions: list[Mention], relations: list[Relation]) -> Iterator[str]:
    text, names = doc.text, {mention: f"T{n}" for n, mention in enumerate(mentions, start=1)}
    for mention, name in names.items():
        yield _span_line(name, mention.label, text, mention.start, mention.end)
        if kb_id := mention.kb_id:
            reference = _word(kb_id if ":" in kb_id else PLAIN_ID + kb_id)
            words = one_line(text[mention.start : mention.end])
            yield f"N{name[1:]}\tReference {name} {reference}\t{words}"
    kept = [r for r in relations if _placed(r.head, names) and _placed(r.tail, names)]
    if len(kept) < len(relations):
        warn("brat can't hold a relation whose entity has no mention; left out.")
    for entity in dict.fromkeys(end for r in kept for end in (r.head, r.tail)):
        own = _placed(entity, names)
        if len(own) > 1 and not all(map(linked_id, entity.mentions)):
            yield f"*\tEquiv {' '.join(names[mention] for mention in own)}"
    for number, relation in enumerate(kept, start=1):
        pairs = itertools.product(_placed(relation.head, names), _placed(relation.tail, names))
        head, tail = min(pairs, key=lambda pair: abs(pair[0].start - pair[1].start))
        yield f"R{number}\t{_word(relation.label)} Arg1:{names[head]} Arg2:{names[tail]}"
        if relation.score != 1 or relation.evidence:
            note = f"score={relation.score!r} evidence={evidence_field(relation)}"
            yield f"#{number}\tAnnotatorNotes R{number}\t{note}"


def _placed(entity: Entity, names: dict[Mention, str]) -> list[Mention]:
    return [mention for mention in map(mention_of, entity.mentions) if mention in names]


def _treebank_lines(doc: Doc) -> Iterator[str]:
    arcs, text, attributes = get_arcs(doc), doc.text, itertools.count(1)
    if not arcs and not doc.has_annotation("POS"):
        return
    names = {token.i: f"T{token.i + 1}" for token in doc if not token.is_space}
    for i, name in names.items():
        token = doc[i]
        tag = token.pos_ if token.pos_ in UPOS else NO_TAG
        yield _span_line(name, tag, text, token.idx, token.idx + len(token))
        for feature, value in token.morph.to_dict().items():
            yield f"A{next(attributes)}\t{_word(feature)} {name} {_word(value).replace(',', '/')}"
    for number, arc in enumerate(arcs, start=1):
        if arc.head in names and arc.dependent in names:
            label = _word(arc.label).replace(":", "-")
            yield f"R{number}\t{label} Arg1:{names[arc.head]} Arg2:{names[arc.dependent]}"
