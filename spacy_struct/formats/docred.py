"""DocRED's JSON: a list of tokenised documents, with entities, relations and their evidence."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import FormatError
from ..relation import MENTIONS_KEY, Entity, Relation, set_relations
from ..storage import set_doc_id
from .records import parse_json, record_errors
from .source import ReadOptions, read_text

OPENING = re.compile(r'\[\s*\{.*"(vertexSet|sents|labels)"\s*:\s*\[', re.S)


def read(path: Path, options: ReadOptions) -> Iterator[Doc]:
    records = parse_json(read_text(path, options.encoding), path)
    if not isinstance(records, list):
        raise FormatError(path, None, "expected a JSON list of documents")
    for number, record in enumerate(records, start=1):
        with record_errors(path, None, f"document {number}"):
            doc = _build(record, options)
        yield doc


def _at(items: list, index: int, kind: str) -> Any:
    if not 0 <= index < len(items):
        raise ValueError(f"there is no {kind} {index}")
    return items[index]


def _build(record: dict, options: ReadOptions) -> Doc:
    words = [word or " " for sentence in record["sents"] for word in sentence]
    edges = list(accumulate(map(len, record["sents"]), initial=0))
    starts: list = [i in edges for i in range(len(words))]
    spaces = [i < len(words) - 1 for i in range(len(words))]
    doc = Doc(options.nlp.vocab, words=words, spaces=spaces, sent_starts=starts)
    sentences = [doc[start:end] for start, end in pairwise(edges)]
    entities = []
    for number, vertex in enumerate(record["vertexSet"]):
        spans = {}
        for mention in vertex:
            sentence, (start, end) = _at(sentences, mention["sent_id"], "sentence"), mention["pos"]
            if not 0 <= start < end <= len(sentence):
                raise ValueError(
                    f"the words {start}-{end} are not in sentence {mention['sent_id']}"
                )
            place = sentence.start + start, sentence.start + end
            spans[place] = Span(doc, *place, mention["type"], kb_id=f"E{number}")
        entities.append(Entity(f"E{number}", vertex[0]["type"], [spans[p] for p in sorted(spans)]))
    doc.spans[MENTIONS_KEY] = [mention for entity in entities for mention in entity.mentions]
    if "labels" in record:  # the official test set has none
        relations = [
            Relation(
                _at(entities, label["h"], "entity"),
                _at(entities, label["t"], "entity"),
                label["r"],
                evidence=[_at(sentences, i, "sentence") for i in label.get("evidence", ())],
            )
            for label in record["labels"]
        ]
        set_relations(doc, relations)
    if "title" in record:
        set_doc_id(doc, str(record["title"]))
    return doc
