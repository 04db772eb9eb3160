"""brat standoff: a `.ann` file beside its `.txt`.

If every span is labelled with a universal part of speech, the file is a treebank page: spans are
words, attributes are features and relations are arcs. Otherwise spans are entity mentions.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy.tokens import Doc, Span

from ..arcs import Arc, set_arcs
from ..errors import FormatError
from ..relation import Entity, Relation, linked_id, set_relations
from ..runtime.tokens import doc_from_bounds
from ..storage import set_doc_id
from .records import Record
from .source import ReadOptions, read_lines, read_text, suffix_of, unix_newlines
from .standoff import (
    Mention,
    doc_with_mentions,
    entity_with_id,
    offset_problem,
    read_evidence,
    read_score,
    trim,
)
from .universal import NO_TAG, UPOS, morph_string

_SPAN = re.compile(r"(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)")
_RELATION = re.compile(r"(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)")
_ATTRIBUTE = re.compile(r"(\S+) (\S+)(?: (\S+))?")
_REFERENCE = re.compile(r"\S+ (\S+) (\S+)")
_NOTE = re.compile(r"AnnotatorNotes (R\S+)\tscore=(\S+) evidence=(\S*)")
PLAIN_ID = "kb_id:"
"""brat asks for a database's name before an id. This stands for none."""


@dataclass
class _Span:
    line: int
    label: str
    fragments: list[tuple[int, int]]
    text: str
    features: dict[str, str] = field(default_factory=dict)
    kb_id: str = ""


@dataclass
class _Annotations:
    spans: dict[str, _Span] = field(default_factory=dict)
    links: dict[tuple[str, str, str], str] = field(default_factory=dict)
    """The name of each (label, first span, second span)."""
    notes: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The score and evidence of some links, by name."""
    equivalents: list[list[str]] = field(default_factory=list)


def _stem(path: Path) -> str:
    return Path(re.sub(r"(?i)\.gz$", "", path.name)).stem


def _sibling(path: Path, suffix: str) -> Path | None:
    stem = _stem(path)
    names = (stem + ending for case in (suffix, suffix.upper()) for ending in (case, case + ".gz"))
    return next((found for name in names if (found := path.with_name(name)).is_file()), None)


def annotations_of(path: Path) -> Path | None:
    """The `.ann` file that belongs to a `.txt` file."""
    return _sibling(path, ".ann") if suffix_of(path) == ".txt" else None


def text_of(path: Path) -> Path | None:
    return _sibling(path, ".txt")


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    yield Record(_build, path, None, path.stat().st_size if path.is_file() else 0)


def _build(record: Record, options: ReadOptions) -> Iterator[Doc]:
    path = record.path
    text_path = text_of(path)
    if text_path is None:
        raise FormatError(path, None, f"its text, {path.with_suffix('.txt').name}, is missing")
    notes = _parse(path, options)
    spans = notes.spans
    text = read_text(text_path, options.encoding, keep_newlines=True)
    if problem := _first_problem(text, spans):
        # The text may have gained its carriage returns after it was annotated.
        text = unix_newlines(text)
        if _first_problem(text, spans):
            raise FormatError(path, *problem)
    if spans and all(span.label in UPOS or span.label == NO_TAG for span in spans.values()):
        doc = _treebank_page(path, options, text, spans, list(notes.links))
    else:
        mentions = [
            Mention(min(s.fragments)[0], max(s.fragments)[1], s.label, s.kb_id)
            for s in spans.values()
        ]
        gapped = sum(len(span.fragments) > 1 for span in spans.values())
        options.notes["discontinuous mentions read as one span"] += gapped
        doc, found = doc_with_mentions(options.nlp, text, mentions, options.notes)
        set_relations(doc, _relations(doc, dict(zip(spans, found, strict=True)), notes))
    set_doc_id(doc, _stem(path))
    yield doc


def _relations(doc: Doc, named: dict[str, Span], notes: _Annotations) -> list[Relation]:
    """A relation joins two mentions' entities: those with their ids, or else their equivalents."""
    groups = {name: group for group in notes.equivalents for name in group}

    def entity(name: str) -> Entity:
        if linked_id(named[name]):
            return entity_with_id(named.values(), named[name].kb_id_)
        own = [named[other] for other in groups.get(name, [name]) if other in named]
        return Entity(own[0].text, own[0].label_, own)

    relations = []
    for (label, first, second), name in notes.links.items():
        score, evidence = notes.notes.get(name, ("", ""))
        values = read_score(score), read_evidence(doc, evidence)
        relations.append(Relation(entity(first), entity(second), label, *values))
    return list(dict.fromkeys(relations))


def _parse(path: Path, options: ReadOptions) -> _Annotations:
    found = _Annotations()
    spans = found.spans
    later = []
    events = set()
    patterns = {"T": _SPAN, "R": _RELATION, "A": _ATTRIBUTE, "M": _ATTRIBUTE, "N": _REFERENCE}
    for number, line in read_lines(path, options.encoding):
        name, body, text = [*line.lstrip().split("\t", 2), "", ""][:3]
        if not name or name[0] in "#*E":  # notes, equivalences and events
            events.add(name)
            if note := _NOTE.match(f"{body}\t{text}"):
                found.notes[note[1]] = note[2], note[3]
            elif body.startswith("Equiv "):
                found.equivalents.append(body.split()[1:])
            continue
        match = patterns[name[0]].fullmatch(body.strip()) if name[0] in patterns else None
        if match is None:
            raise FormatError(path, number, f"{line[:60]!r} is not a tab-separated brat annotation")
        if name[0] != "T":
            later.append((number, name, match))
        elif name in spans:
            raise FormatError(path, number, f"{name} is already defined on line {spans[name].line}")
        else:
            fragments = [(int(a), int(b)) for a, b in map(str.split, match[2].split(";"))]
            spans[name] = _Span(number, match[1], fragments, text)
    for number, name, match in later:
        kind = name[0]
        targets = {"R": match.groups()[1:], "N": [match[1]]}.get(kind, [match[2]])
        if any(target in events or target[0] == "R" for target in targets):
            continue
        for target in targets:
            if target not in spans:
                raise FormatError(path, number, f"it refers to {target}, which is not defined")
        if kind == "R":
            found.links.setdefault((match[1], match[2], match[3]), name)
        elif kind == "N":
            spans[match[1]].kb_id = match[2].removeprefix(PLAIN_ID)
        else:
            spans[match[2]].features[match[1]] = match[3] or "Yes"
    return found


def _first_problem(text: str, spans: dict[str, _Span]) -> tuple[int, str] | None:
    for span in spans.values():
        whole = len(span.fragments) == 1
        for start, end in span.fragments:
            if problem := offset_problem(text, start, end, span.text if whole else text[start:end]):
                return span.line, problem
    return None


def _treebank_page(
    path: Path,
    options: ReadOptions,
    text: str,
    spans: dict[str, _Span],
    links: list[tuple[str, str, str]],
) -> Doc:
    bounds = {n: trim(text, min(s.fragments)[0], max(s.fragments)[1]) for n, s in spans.items()}
    order = sorted(bounds, key=bounds.__getitem__)
    for before, name in itertools.pairwise(order):
        if bounds[name][0] < bounds[before][1]:
            raise FormatError(path, spans[name].line, f"the word {name} overlaps {before}")
    doc = doc_from_bounds(options.nlp.vocab, text, [bounds[name] for name in order])
    by_offset = {token.idx: token for token in doc}
    tokens = {name: by_offset[bounds[name][0]] for name in order}
    for name, token in tokens.items():
        if spans[name].label != NO_TAG:
            token.pos_ = spans[name].label
            token.set_morph(morph_string(spans[name].features))  # type: ignore[attr-defined]
    # brat allows no colon in a label, so subtypes are written with a hyphen or a full stop.
    arcs = [Arc(tokens[b].i, tokens[a].i, re.sub("[-.]", ":", label)) for label, a, b in links]
    set_arcs(doc, sorted(arcs))
    return doc
