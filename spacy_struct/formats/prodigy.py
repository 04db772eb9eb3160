"""Prodigy's JSON Lines export of the relations interface."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..relation import Relation, set_relations
from .records import parse_json, record_errors
from .source import ReadOptions, read_lines
from .standoff import Mention, doc_with_mentions, offset_problem

OPENING = re.compile(r'\{[^\n]*"text"\s*:')
_NO_RELATION = re.compile(r"no[\W_]?rel(ation)?", re.I)


def read(path: Path, options: ReadOptions) -> Iterator[Doc]:
    for number, line in read_lines(path, options.encoding):
        if line.strip():
            with record_errors(path, number, "the example"):
                task = parse_json(line, path, number)
                doc = _build(task, options) if task.get("answer", "accept") == "accept" else None
            if doc is None:
                options.notes["rejected or ignored examples left out"] += 1
            else:
                yield doc


def _build(task: dict, options: ReadOptions) -> Doc:
    text, mentions = task["text"], {}

    def place(span: dict) -> tuple[int, int]:
        start, end = span["start"], span["end"]
        if problem := offset_problem(text, start, end, span.get("text") or text[start:end]):
            raise ValueError(problem)
        label = span.get("label") or "TOKEN"  # a relation may join bare tokens
        mentions.setdefault((start, end), Mention(start, end, label, span.get("kb_id") or ""))
        return start, end

    for span in task.get("spans") or ():
        place(span)
    links = [
        (place(link["head_span"]), place(link["child_span"]), link["label"])
        for link in task.get("relations") or ()
    ]
    doc, spans = doc_with_mentions(options.nlp, text, mentions.values(), options.notes)
    named = dict(zip(mentions, spans, strict=True))
    kept = [link for link in links if not _NO_RELATION.fullmatch(link[2])]
    options.notes["'no relation' labels left out"] += len(links) - len(kept)
    if "relations" in task:
        set_relations(doc, [Relation(named[a], named[b], label) for a, b, label in kept])
    return doc
