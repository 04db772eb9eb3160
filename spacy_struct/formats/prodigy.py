"""Prodigy's JSON Lines export of the relations interface."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..relation import Relation, set_relations
from ..storage import set_doc_id
from .json_values import parse_json, record_errors
from .origin import Origin, set_origin
from .records import Record, split_lines
from .source import ReadOptions
from .standoff import Mention, doc_with_mentions, offset_problem

_NO_RELATION = re.compile(r"no[\W_]?rel(ation)?", re.I)
_ANSWERS = ("accept", "reject", "ignore")


def is_task(data: dict) -> bool:
    """Whether a JSON object is in Prodigy's layout, and not in spaCy's."""
    if "format_version" in data:
        return False
    answered = data.get("answer") in _ANSWERS
    linked = any("head_span" in link for link in data.get("relations") or ())
    return answered or linked or isinstance(data.get("spans"), list)


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    return split_lines(path, options, _build_line)


def _build_line(record: Record, options: ReadOptions) -> list[Doc]:
    number, line = record.lines[0]
    with record_errors(record.path, number, "the example"):
        return docs_of(parse_json(line, record.path, number), options)


def docs_of(task: dict, options: ReadOptions) -> list[Doc]:
    answer = str(task.get("answer", "accept")).strip().lower()
    if answer not in _ANSWERS:
        raise ValueError(f"its answer is {answer[:40]!r}, and not one of {', '.join(_ANSWERS)}")
    if answer == "accept":
        return [_build(task, options)]
    options.notes["rejected or ignored examples left out"] += 1
    return []


def _build(task: dict, options: ReadOptions) -> Doc:
    text = task["text"]
    mentions: dict[tuple[int, int], Mention] = {}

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
    set_origin(doc, Origin(fields={"meta": task["meta"]} if "meta" in task else None))
    if task.get("id") is not None:
        set_doc_id(doc, str(task["id"]))
    return doc
