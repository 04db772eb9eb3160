"""CoNLL-U: a Doc for each sentence.

A complete tree is set on `token.head`. A partial or ill-formed one goes to `doc._.arcs`.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..arcs import ROOT_LABEL, UNSPECIFIED_LABEL, Arc, get_arcs, set_arcs, set_parse, without_cycles
from ..errors import FormatError, warn
from ..runtime.sentences import has_sentences, sentence_bounds
from ..storage import set_doc_id
from .export import named
from .output import text_output
from .records import Lines, Record, split_lines
from .source import ReadOptions
from .universal import NO_TAG, UPOS, morph_string

OPENING = re.compile(r"(#.*\n\s*)*1(-\d+)? ?(\t[^\t\n]*){9}")
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(10)
_RULE_MADE = "RuleMade=Yes"
_SENTENCE_ID = re.compile(r"\s*#\s*sent_id\s*=\s*(\S.*)")
_FIRST_LINE = re.compile(r"\s*(1(-\d+)?\s|#\s*sent_id\b)")
_WORD_LINE = re.compile(r"\s*\d+\s")


@dataclass
class _Sentence:
    name: str | None = None
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    multiwords: list[tuple[int, int, list[str]]] = field(default_factory=list)


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    return split_lines(path, options, _build, _starts_sentence)


def _starts_sentence(lines: Lines, number: int, line: str) -> bool:
    """Sentences end where the word numbers start again, so blank lines may be extra or missing."""
    return bool(_FIRST_LINE.match(line)) and any(_WORD_LINE.match(own) for _, own in lines)


def _build(record: Record, options: ReadOptions) -> Iterator[Doc]:
    path, sentence = record.path, _sentence(record.path, record.lines)
    if not sentence.rows:
        return
    doc = _words(path, options, sentence)
    arcs = _arcs(path, options, sentence)
    roots = sum(arc.head == arc.dependent for arc in arcs)
    if roots > 1:
        warn(
            f"{path}: some sentences have several roots. If the head 0 means "
            '"not annotated" in this file, give --partial, or in a config `partial = true`.'
        )
    complete = len(arcs) == len(doc) and roots == 1
    if complete:
        set_parse(doc, np.array([arc.head for arc in arcs]), [arc.label for arc in arcs])
    if not complete or any(arc.rule_made for arc in arcs):
        set_arcs(doc, arcs)
    if sentence.name:
        set_doc_id(doc, sentence.name)
    yield doc


def _sentence(path: Path, lines: Lines) -> _Sentence:
    sentence = _Sentence()
    for number, line in lines:
        if line.lstrip().startswith("#"):
            if name := _SENTENCE_ID.match(line):
                sentence.name = name[1].strip()
            continue
        row = [column.strip() for column in line.strip().split("\t")]
        if len(row) != 10:
            raise FormatError(path, number, f"expected 10 tab-separated columns, found {len(row)}")
        match = re.fullmatch(r"(\d{1,9})(?:([-.])(\d{1,9}))?", row[_ID])
        if match is None or not row[_FORM]:
            cause = "the word is empty" if match else f"{row[_ID]!r} is not a word number"
            raise FormatError(path, number, cause)
        if match[2] == ".":  # an empty node of the enhanced graph
            continue
        if int(match[1]) != len(sentence.rows) + 1:
            cause = f"expected word {len(sentence.rows) + 1}, found {row[_ID]}"
            raise FormatError(path, number, cause)
        if match[2]:
            sentence.multiwords.append((int(match[1]) - 1, int(match[3]), row))
        else:
            sentence.rows.append(row)
            sentence.lines.append(number)
    return sentence


def _words(path: Path, options: ReadOptions, sentence: _Sentence) -> Doc:
    rows = sentence.rows
    words = [row[_FORM] for row in rows]
    spaces = ["SpaceAfter=No" not in row[_MISC] for row in rows]
    for start, end, row in sentence.multiwords:
        if start < end <= len(rows):
            apart = "".join(words[start:end]) != row[_FORM]
            spaces[start:end] = [apart] * (end - start - 1) + ["SpaceAfter=No" not in row[_MISC]]
    tags, morphs = [], []
    for number, row in zip(sentence.lines, rows, strict=True):
        tag = {"_": "", NO_TAG: "", "CONJ": "CCONJ"}.get(row[_UPOS], row[_UPOS])
        if tag and tag not in UPOS:
            raise FormatError(path, number, f"{tag!r} is not a universal part-of-speech tag")
        pairs = [pair.split("=") for pair in row[_FEATS].split("|") if pair not in ("_", "")]
        if any(len(pair) != 2 for pair in pairs):
            raise FormatError(
                path, number, f"the features {row[_FEATS]!r} are not Name=Value pairs"
            )
        tags.append(tag)
        morphs.append(morph_string(dict(pairs)))
    starts: list = [i == 0 for i in range(len(rows))]
    return Doc(
        options.nlp.vocab,
        words=words,
        spaces=spaces,
        pos=tags,
        morphs=morphs,
        tags=["" if row[_XPOS] == "_" else row[_XPOS] for row in rows],
        lemmas=["" if row[_LEMMA] == "_" else row[_LEMMA] for row in rows],
        sent_starts=starts,
    )


def _arcs(path: Path, options: ReadOptions, sentence: _Sentence) -> list[Arc]:
    arcs = []
    for i, (number, row) in enumerate(zip(sentence.lines, sentence.rows, strict=True)):
        head, label = row[_HEAD], row[_DEPREL]
        # Exports from brat name a head in another sentence by its annotation id, as in <T199>.
        if head == "_" or re.fullmatch(r"<.*>", head) or (options.partial and head == "0"):
            continue
        if not head.isdecimal() or len(head) > 9 or int(head) > len(sentence.rows):
            cause = f"the head {head!r} is not a word of this {len(sentence.rows)}-word sentence"
            raise FormatError(path, number, cause)
        if head == "0":
            arcs.append(Arc(i, i, ROOT_LABEL, _RULE_MADE in row[_MISC]))
        else:
            label = UNSPECIFIED_LABEL if label in ("_", "") else label
            arcs.append(Arc(i, int(head) - 1, label, _RULE_MADE in row[_MISC]))
    kept = without_cycles(a for a in arcs if a.head != a.dependent or a.label == ROOT_LABEL)
    for arc in set(arcs) - set(kept):
        warn(f"{path}, line {sentence.lines[arc.dependent]}: this arc closes a cycle; left out.")
    return kept


def write(docs: Iterable[Doc], path: Path) -> None:
    with text_output(path) as file:
        for name, doc in named(docs):
            nearest_last = sorted(get_arcs(doc), key=lambda arc: -abs(arc.head - arc.dependent))
            arcs = {arc.dependent: arc for arc in nearest_last}
            bounds = sentence_bounds(doc) if has_sentences(doc) else [(0, len(doc))]
            sentences = list(filter(None, (_sentence_lines(doc[a:b], arcs) for a, b in bounds)))
            for number, lines in enumerate(sentences, start=1):
                own = re.sub(r"\s", "_", name) + (f"-{number}" if len(sentences) > 1 else "")
                file.write("\n".join([f"# sent_id = {own}", *lines, "", ""]))


def _sentence_lines(sentence: Span, arcs: dict[int, Arc]) -> list[str]:
    tokens = [token for token in sentence if not token.is_space]
    numbers = {token.i: number for number, token in enumerate(tokens, start=1)}
    lines, text = [], ""
    for token in tokens:
        arc, head, label = arcs.get(token.i), "_", "_"
        if arc and arc.head == token.i:
            head, label = "0", "root"
        elif arc and arc.head in numbers:
            head, label = str(numbers[arc.head]), arc.label
        spaced = _space_follows(token)
        misc = [_RULE_MADE] * bool(arc and arc.rule_made) + ["SpaceAfter=No"] * (not spaced)
        tag = token.pos_ if token.pos_ in UPOS else ""
        morph = morph_string(token.morph.to_dict())
        values = (token.text, token.lemma_, tag, token.tag_, morph, head, label, "", "|".join(misc))
        lines.append("\t".join([str(numbers[token.i]), *map(_cell, values)]))
        text += _cell(token.text) + " " * spaced
    return [f"# text = {unicodedata.normalize('NFC', text.rstrip())}", *lines] if lines else []


def _space_follows(token: Token) -> bool:
    return bool(token.whitespace_) or (token.i + 1 < len(token.doc) and token.nbor().is_space)


def _cell(value: str) -> str:
    """The format asks for NFC, and has no room for a line break inside a word."""
    return (
        unicodedata.normalize("NFC", re.sub(r"[^\S ]", "", re.sub(" +", " ", value))).strip() or "_"
    )
