"""BioC XML: a Doc for each document, with its passages laid at their offsets."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from spacy.tokens import Doc, Span

from ..errors import FormatError
from ..relation import Entity, Relation, set_relations
from ..storage import set_doc_id
from .records import record_errors
from .source import ReadOptions, read_text
from .standoff import Mention, concept_ids, doc_with_mentions, entity_with_id, offset_problem

OPENING = re.compile(r"(?=<).*?<collection[\s>]", re.S)
_ID_KEYS = ("identifier", "mesh", "concept_id", "conceptid", "ncbi gene", "id")
_LABEL_KEYS = ("relation", "type", "relation type")
_REMARKS = ("novel", "score")
_MAX_GAP = 100_000


def read(path: Path, options: ReadOptions) -> Iterator[Doc]:
    text = read_text(path, options.encoding)
    if (found := text.find("<!ENTITY")) >= 0:
        line = text.count("\n", 0, found) + 1
        raise FormatError(path, line, "it declares an XML entity, and those are not expanded")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise FormatError(
            path, error.position[0], f"this is not well-formed XML ({error})"
        ) from None
    for number, document in enumerate(root.iter("document"), start=1):
        name = (document.findtext("id") or str(number)).strip()
        with record_errors(path, None, f"document {name}"):
            doc = _build(document, options)
        set_doc_id(doc, name)
        yield doc


def _infons(element: Element) -> dict[str, str]:
    return {i.attrib["key"].casefold(): (i.text or "").strip() for i in element.findall("infon")}


def _text(document: Element) -> str:
    text = ""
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
    return text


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


def _build(document: Element, options: ReadOptions) -> Doc:
    text = _text(document)
    found = [
        (a.get("id"), m) for a in document.iter("annotation") for m in _mentions(a, text, options)
    ]
    doc, spans = doc_with_mentions(options.nlp, text, [m for _, m in found], options.notes)
    named = {name: span for (name, _), span in zip(found, spans, strict=True)}
    relations = []
    for relation in document.iter("relation"):
        infons = _infons(relation)
        label = next((infons[key] for key in _LABEL_KEYS if key in infons), "related")
        # Its two ends are infons that hold concept ids, or else nodes that point at annotations.
        values = [v for key, v in infons.items() if key not in (*_LABEL_KEYS, *_REMARKS)]
        ids = [value.rpartition("|")[2] if "role1" in infons else value for value in values]
        nodes = [node.get("refid") for node in relation.findall("node")]
        ends: list[Entity | Span] = []
        if len(nodes) == 2 and all(node in named for node in nodes):
            ends += [named[node] for node in nodes]
        elif len(ids) == 2:
            ends += [entity_with_id(spans, kb_id) for kb_id in ids]
        if ends:
            relations.append(Relation(ends[0], ends[1], label))
        else:
            options.notes["relations without two known ends left out"] += 1
    set_relations(doc, relations)
    return doc
