"""BioC XML: a Doc for each document, with its passages laid at their offsets."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from spacy.tokens import Doc, Span

from ..relation import MENTIONS_KEY, Entity, Relation, set_relations
from ..storage import set_doc_id
from .export import evidence_field, linked_by_id, named, xml_text
from .json_values import record_errors
from .origin import Origin, get_origin, set_origin
from .output import text_output
from .records import Record
from .source import ReadOptions
from .standoff import (
    Mention,
    concept_ids,
    doc_with_mentions,
    entity_with_id,
    offset_problem,
    read_evidence,
    read_score,
)
from .xml_elements import line_of, read_elements

OPENING = re.compile(r"(?=<).*?<collection[\s>]", re.S)
_ID_KEYS = ("identifier", "mesh", "concept_id", "conceptid", "ncbi gene", "id")
_LABEL_KEYS = ("relation", "type", "relation type")
_REMARKS = ("novel", "score", "evidence")
_MAX_GAP = 100_000


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    documents = read_elements(path, options.encoding, "document")
    for number, (document, size) in enumerate(documents, start=1):
        name = (document.findtext("id") or str(number)).strip()
        yield Record(_build_record, path, line_of(document), size, data=(name, document))


def _build_record(record: Record, options: ReadOptions) -> list[Doc]:
    name, document = record.data
    with record_errors(record.path, record.line, f"document {name}"):
        text, passages = _text(document)
        found = []
        for annotation in document.iter("annotation"):
            with record_errors(record.path, line_of(annotation), f"document {name}"):
                found += [(annotation.get("id"), m) for m in _mentions(annotation, text, options)]
        doc, spans = doc_with_mentions(options.nlp, text, [m for _, m in found], options.notes)
        by_name = {own: span for (own, _), span in zip(found, spans, strict=True)}
        set_relations(doc, _relations(document, doc, by_name, options))
    set_origin(doc, Origin(passages))
    set_doc_id(doc, name)
    return [doc]


def _infons(element: Element) -> dict[str, str]:
    return {i.attrib["key"].casefold(): (i.text or "").strip() for i in element.findall("infon")}


def _text(document: Element) -> tuple[str, list[tuple[int, int, str]]]:
    text, passages = "", []
    for part in document.iter():
        if part.tag in ("passage", "sentence") and (own := part.findtext("text")):
            offset = int(part.findtext("offset") or len(text))
            if offset < len(text) and text[offset : offset + len(own)] == own:
                continue  # a sentence that repeats its passage
            if not len(text.rstrip()) <= offset <= len(text) + _MAX_GAP:
                raise ValueError(
                    f"the offset {offset} is far from the last passage's end, {len(text)}"
                )
            text = text[:offset].ljust(offset) + own
            passages.append((offset, len(text), _infons(part).get("type", "")))
    return text, passages


def _mentions(annotation: Element, text: str, options: ReadOptions) -> list[Mention]:
    infons = _infons(annotation)
    fragments = [
        (int(at.attrib["offset"]), int(at.attrib["offset"]) + int(at.attrib["length"]))
        for at in annotation.findall("location")
    ]
    # The parts of a composite mention are listed again after it.
    if not fragments or infons.get("compositerole") == "IndividualMention":
        return []
    start, end = min(fragments)[0], max(end for _, end in fragments)
    expected = annotation.findtext("text") if len(fragments) == 1 else None
    if problem := offset_problem(text, start, end, expected or text[start:end]):
        raise ValueError(problem)
    options.notes["discontinuous mentions read as one span"] += len(fragments) > 1
    ids = next((infons[key] for key in _ID_KEYS if key in infons), "")
    return [Mention(start, end, infons.get("type", ""), kb_id) for kb_id in concept_ids(ids)]


def _relations(
    document: Element, doc: Doc, by_name: dict[str | None, Span], options: ReadOptions
) -> list[Relation]:
    spans, relations = list(doc.spans[MENTIONS_KEY]), []
    for relation in document.iter("relation"):
        infons = _infons(relation)
        label = next((infons[key] for key in _LABEL_KEYS if key in infons), "related")
        # Its two ends are infons that hold concept ids, or else nodes that point at annotations.
        values = [v for key, v in infons.items() if key not in (*_LABEL_KEYS, *_REMARKS)]
        ids = [value.rpartition("|")[2] if "role1" in infons else value for value in values]
        nodes = [node.get("refid") for node in relation.findall("node")]
        ends: list[Entity | Span] = []
        if len(nodes) == 2 and all(node in by_name for node in nodes):
            ends += [by_name[node] for node in nodes]
        elif len(ids) == 2:
            ends += [entity_with_id(spans, kb_id) for kb_id in ids]
        if ends:
            score = read_score(infons.get("score"))
            evidence = read_evidence(doc, infons.get("evidence", ""))
            relations.append(Relation(ends[0], ends[1], label, score, evidence))
        else:
            options.notes["relations without two known ends left out"] += 1
    return relations


def write(docs: Iterable[Doc], path: Path) -> None:
    with text_output(path) as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<collection>\n')
        file.write("<source>spacy-struct</source>\n<date></date>\n<key></key>\n")
        for name, doc in named(docs):
            indent(document := _document(name, doc))
            # A parser would read a bare carriage return as a line feed.
            file.write(tostring(document, encoding="unicode").replace("\r", "&#13;") + "\n")
        file.write("</collection>\n")


def _add(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = xml_text(text)


def _document(name: str, doc: Doc) -> Element:
    document, text = Element("document"), doc.text
    _add(document, "id", name)
    mentions, links = linked_by_id(doc)
    waiting = dict(enumerate(mentions))
    for start, end, kind in get_origin(doc).passages or [(0, len(text), "")]:
        passage = SubElement(document, "passage")
        if kind:
            _add(passage, "infon", kind, key="type")
        _add(passage, "offset", str(start))
        _add(passage, "text", text[start:end])
        for number in [number for number, mention in waiting.items() if mention.start < end]:
            first, last, label, ids = waiting.pop(number)
            annotation = SubElement(passage, "annotation", id=str(number))
            _add(annotation, "infon", label, key="type")
            _add(annotation, "infon", ids, key="identifier")
            SubElement(annotation, "location", offset=str(first), length=str(last - first))
            _add(annotation, "text", text[first:last])
    for number, (head, tail, relation) in enumerate(links):
        infons = {"type": relation.label, "entity1": head, "entity2": tail}
        if relation.score != 1 or relation.evidence:
            infons |= {"score": repr(relation.score), "evidence": evidence_field(relation)}
        element = SubElement(document, "relation", id=f"R{number}")
        for key, value in infons.items():
            _add(element, "infon", value, key=key)
    return document
