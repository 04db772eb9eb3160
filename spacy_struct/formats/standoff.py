"""Building Docs from a text and character offsets into it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..relation import MENTIONS_KEY, NO_ID, Entity
from ..runtime.tokens import doc_from_bounds, span_at
from .records import tokenize

_VARIANT = re.compile(r"[a-z]?\|[A-Za-z]+\|")  # as in p|SUB|V|600|E
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?")


class Mention(NamedTuple):
    start: int
    end: int
    label: str
    kb_id: str = ""


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """The offsets without white space at either end."""
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())


def offset_problem(text: str, start: int, end: int, expected: str) -> str | None:
    """Why these offsets don't select the expected text, if they don't."""
    found = text[start:end]
    if not 0 <= start < end <= len(text) or not found.strip():
        return f"the offsets {start}-{end} select no words in a text of {len(text)} characters"
    if re.sub(r"\s", "", found) != re.sub(r"\s", "", expected):
        return f"the offsets {start}-{end} select {found[:80]!r}, not {expected[:80]!r}"
    return None


def tokenize_around(nlp: Language, text: str, mentions: list[Mention], notes: Counter[str]) -> Doc:
    """Tokenise the text, splitting tokens so that each mention keeps its exact offsets."""
    tokens = tokenize(nlp, text)
    if not mentions:
        return tokens
    cuts = {offset for mention in mentions for offset in mention[:2]}
    bounds: list[tuple[int, int]] = []
    for token in tokens:
        start, end = token.idx, token.idx + len(token)
        edges = [start, *(i for i in range(start + 1, end) if i in cuts), end]
        if not token.is_space:
            bounds += itertools.pairwise(edges)
            notes["tokens split to fit a mention"] += len(edges) > 2
    doc = doc_from_bounds(nlp.vocab, text, bounds)
    doc.user_data.update(tokens.user_data)
    return doc


def doc_with_mentions(
    nlp: Language, text: str, mentions: Iterable[Mention], notes: Counter[str] | None = None
) -> tuple[Doc, list[Span]]:
    mentions = [Mention(*trim(text, m.start, m.end), m.label, m.kb_id) for m in mentions]
    notes = Counter() if notes is None else notes
    doc = tokenize_around(nlp, text, mentions, notes)
    spans = [span_at(doc, *mention) for mention in mentions]
    doc.spans[MENTIONS_KEY] = spans
    places = Counter(mention[:2] for mention in set(mentions))
    notes["composite mentions kept as a span per id"] += sum(n > 1 for n in places.values())
    overlaps = (second[0] < first[1] for first, second in itertools.pairwise(sorted(places)))
    notes["overlapping mentions kept"] += sum(overlaps)
    return doc, spans


def concept_ids(field: str) -> list[str]:
    """A composite mention names several concepts, and becomes one span for each."""
    separator = "," if "," in field or _VARIANT.match(field) else "|"  # BioRED, or CDR
    return list(dict.fromkeys(i for i in field.split(separator) if i not in NO_ID)) or [""]


def entity_with_id(mentions: Iterable[Span], kb_id: str) -> Entity:
    own = [span for span in mentions if span.kb_id_ == kb_id]
    return Entity(kb_id, own[0].label_ if own else "", own)


def read_score(field: str | None) -> float:
    """Other tools put words such as "Novel" in the same place."""
    return float(field) if field and _NUMBER.fullmatch(field) else 1.0


def read_evidence(doc: Doc, field: str) -> list[Span]:
    """From offsets such as "0-40,85-120"."""
    bounds = [(int(start), int(end)) for start, end in re.findall(r"(\d{1,9})-(\d{1,9})", field)]
    return [span_at(doc, start, end) for start, end in bounds]
