"""PubTator: abstracts with mentions in `doc.spans["mentions"]` and `doc._.relations`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy.tokens import Doc

from ..errors import FormatError, StructError
from ..relation import Relation, set_relations
from ..runtime.sentences import sentence_bounds
from ..storage import set_doc_id
from .export import linked_by_id, named, one_line
from .origin import Origin, get_origin, set_origin
from .output import text_output
from .records import Lines, Record, split_lines
from .source import ReadOptions
from .standoff import (
    Mention,
    concept_ids,
    doc_with_mentions,
    entity_with_id,
    offset_problem,
    read_score,
)

OPENING = re.compile(r"[^|\t\n]+\|t\|")
_OFFSET = re.compile(r"\d{1,9}")
_PASSAGE = re.compile(r"([^|\t]+)\|([ta])\|(.*)")


@dataclass
class Abstract:
    id: str
    title: str
    body: str = ""
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    links: dict[tuple[str, ...], float] = field(default_factory=dict)
    """The score of each (label, head id, tail id)."""


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    return split_lines(path, options, _build, _starts_abstract)


def _id_of(line: str) -> str:
    return re.split(r"[|\t]", line, maxsplit=1)[0].strip()


def _starts_abstract(lines: Lines, number: int, line: str) -> bool:
    """A title does, and so does another id after a blank line: its title may be damaged."""
    after_blank = number > lines[-1][0] + 1
    return bool(OPENING.match(line)) or (after_blank and _id_of(line) != _id_of(lines[-1][1]))


def _build(record: Record, options: ReadOptions) -> Iterator[Doc]:
    title = _PASSAGE.match(record.lines[0][1])
    if title is None or title[2] != "t":
        raise StructError("expected a title line, ID|t|TITLE")
    abstract = Abstract(title[1].strip(), title[3])
    for number, line in record.lines[1:]:
        if _id_of(line) != abstract.id:
            cause = f"expected a tab-separated row of {abstract.id}, or a title line, ID|t|TITLE"
            raise FormatError(record.path, number, cause)
        if passage := _PASSAGE.match(line):
            abstract.body = " ".join(filter(None, (abstract.body, passage[3].rstrip())))
        else:
            abstract.rows.append((number, [column.strip() for column in line.split("\t")]))
    yield build(abstract, record.path, options)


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
    mentions, links = [], dict(abstract.links)
    for number, columns in abstract.rows:
        if len(columns) >= 5 and all(map(_OFFSET.fullmatch, columns[1:3])):
            start, end = int(columns[1]), int(columns[2])
            if problem := offset_problem(text, start, end, columns[3]):
                raise FormatError(path, number, problem)
            for kb_id in concept_ids(columns[5] if len(columns) > 5 else ""):
                mentions.append(Mention(start, end, columns[4], kb_id))
        elif len(columns) >= 4 and all(columns[:4]) and not columns[1].lstrip("-").isdecimal():
            links[tuple(columns[1:4])] = read_score("".join(columns[4:5]))
        else:
            raise FormatError(
                path,
                number,
                "expected a mention (id, start, end, text, type, concept) or a relation "
                "(id, label, concept, concept), separated by tabs",
            )
    doc, spans = doc_with_mentions(options.nlp, text, mentions, options.notes)
    relations = [
        Relation(entity_with_id(spans, head), entity_with_id(spans, tail), label, score)
        for (label, head, tail), score in links.items()
    ]
    set_relations(doc, relations)
    set_doc_id(doc, abstract.id)
    passages = [(0, len(title), "title"), (len(title) + 1, len(text), "abstract")]
    set_origin(doc, Origin([passage for passage in passages if passage[0] < passage[1]]))
    return doc


def write(docs: Iterable[Doc], path: Path) -> None:
    with text_output(path) as file:
        for name, doc in named(docs):
            name, text = name.replace("|", "_"), one_line(doc.text).rstrip()
            cut = _title_end(doc, text)
            file.write(f"{name}|t|{text[:cut]}\n{name}|a|{text[cut + 1 :]}\n")
            mentions, links = linked_by_id(doc)
            rows = [
                [str(start), str(end), text[start:end], label, ids]
                for start, end, label, ids in mentions
            ]
            for head, tail, relation in links:
                if not relation.label.strip() or relation.label.strip("- ").isdecimal():
                    raise StructError(f"PubTator can't hold the label {relation.label!r}.")
                score = [] if relation.score == 1 else [repr(relation.score)]
                rows.append([relation.label, head, tail, *score])
            file.writelines("\t".join([name, *map(one_line, row)]) + "\n" for row in rows)
            file.write("\n")


def _title_end(doc: Doc, text: str) -> int:
    """Where the first passage ends, or else the first sentence, if a space follows it."""
    ends = [end for _, end, _ in get_origin(doc).passages[:1]]
    ends = ends or [doc[start:end].end_char for start, end in sentence_bounds(doc)[:1]]
    cut = len(text[: sum(ends)].rstrip())
    return cut if cut and text[cut : cut + 1] == " " else len(text)
