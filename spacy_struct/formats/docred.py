"""DocRED's JSON: a list of tokenised documents, with entities, relations and their evidence."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import FormatError
from ..relation import MENTIONS_KEY, Entity, Relation, set_relations
from ..storage import set_doc_id
from .json_values import json_errors, record_errors
from .records import Record
from .source import ReadOptions, read_text

OPENING = re.compile(r'\[\s*\{.*"(vertexSet|sents|labels)"\s*:\s*\[', re.S)
_GAP = re.compile(r"[\s,]*")


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    text, decoder = read_text(path, options.encoding), json.JSONDecoder()
    if not text.lstrip().startswith("["):
        raise FormatError(path, None, "expected a JSON list of documents")
    end, line, counted, number = text.index("[") + 1, 1, 0, 0
    while not text.startswith("]", start := _GAP.match(text, end).end()):  # type: ignore[union-attr]
        line, counted, number = line + text.count("\n", counted, start), start, number + 1
        with json_errors(path):
            data, end = decoder.raw_decode(text, start)
        yield Record(_build_record, path, line, end - start, data=(number, data))
    if text[start + 1 :].strip():
        raise FormatError(path, text.count("\n", 0, start) + 1, "text follows the list's end")


def _build_record(record: Record, options: ReadOptions) -> list[Doc]:
    number, data = record.data
    with record_errors(record.path, record.line, f"document {number}"):
        return [_build(data, options)]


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
    if record.get("title"):
        set_doc_id(doc, str(record["title"]))
    return doc
