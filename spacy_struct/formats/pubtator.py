"""PubTator: abstracts with mentions in `doc.spans["mentions"]` and `doc._.relations`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy.tokens import Doc

from ..errors import FormatError
from ..relation import Relation, set_relations
from ..storage import set_doc_id
from .source import ReadOptions, read_lines
from .standoff import Mention, concept_ids, doc_with_mentions, entity_with_id, offset_problem

OPENING = re.compile(r"[^|\t\n]+\|t\|")
_PASSAGE = re.compile(r"([^|\t]+)\|([ta])\|(.*)")


@dataclass
class Abstract:
    id: str
    title: str
    body: str = ""
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    links: list[tuple[str, ...]] = field(default_factory=list)


def read(path: Path, options: ReadOptions) -> Iterator[Doc]:
    abstract = None
    for number, line in read_lines(path, options.encoding):
        if not line.strip():
            continue
        passage = _PASSAGE.match(line)
        columns = [column.strip() for column in line.split("\t")]
        name = passage[1].strip() if passage else columns[0]
        if passage and passage[2] == "t":
            if abstract:
                yield build(abstract, path, options)
            abstract = Abstract(name, passage[3])
        elif abstract is None or name != abstract.id:
            expected = f"a tab-separated row of {abstract.id}, or " if abstract else ""
            raise FormatError(path, number, f"expected {expected}a title line, ID|t|TITLE")
        elif passage:
            abstract.body = passage[3].rstrip()
        else:
            abstract.rows.append((number, columns))
    if abstract:
        yield build(abstract, path, options)


def build(abstract: Abstract, path: Path, options: ReadOptions) -> Doc:
    try:
        return _build_with_title(abstract, abstract.title.rstrip(), path, options)
    except FormatError:
        if abstract.title == abstract.title.rstrip():
            raise
        # The offsets may count the spaces at the end of the title.
        return _build_with_title(abstract, abstract.title, path, options)


def _build_with_title(abstract: Abstract, title: str, path: Path, options: ReadOptions) -> Doc:
    text = f"{title} {abstract.body}" if abstract.body else title
    mentions, links = [], list(abstract.links)
    for number, columns in abstract.rows:
        if len(columns) >= 5 and columns[1].isdecimal() and columns[2].isdecimal():
            start, end = int(columns[1]), int(columns[2])
            if problem := offset_problem(text, start, end, columns[3]):
                raise FormatError(path, number, problem)
            for kb_id in concept_ids(columns[5] if len(columns) > 5 else ""):
                mentions.append(Mention(start, end, columns[4], kb_id))
        elif len(columns) >= 4 and all(columns[:4]) and not columns[1].lstrip("-").isdecimal():
            links.append(tuple(columns[1:4]))
        else:
            raise FormatError(
                path,
                number,
                "expected a mention (id, start, end, text, type, concept) or a relation "
                "(id, label, concept, concept), separated by tabs",
            )
    doc, spans = doc_with_mentions(options.nlp, text, mentions, options.notes)
    relations = [
        Relation(entity_with_id(spans, head), entity_with_id(spans, tail), label)
        for label, head, tail in dict.fromkeys(links)
    ]
    set_relations(doc, relations)
    set_doc_id(doc, abstract.id)
    return doc
