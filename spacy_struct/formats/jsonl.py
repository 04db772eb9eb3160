"""JSON Lines: an object for each Doc, which is spaCy's `to_json` with our annotations beside it.

Only `text` is needed, so this also reads raw documents. A line that Prodigy wrote is read as such.
"""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from .. import arcs, constituents, storage
from ..errors import StructError
from ..relation import Entity, Relation, get_relations, has_relations, set_relations
from ..runtime.sentences import set_sentences
from ..runtime.tokens import doc_from_bounds
from ..tree import Tree
from . import prodigy
from .json_values import parse_json, record_errors
from .origin import Origin, get_origin, set_origin
from .output import text_output
from .records import Record, split_lines, tokenize
from .source import ReadOptions
from .standoff import Mention, offset_problem, tokenize_around

OPENING = re.compile(r'\{[^\n]*"text"\s*:')
_OWN_KEYS = {
    *("format_version", "id", "text", "passages", "relations", "trees", "arcs"),
    *("sents", "ents", "spans", "cats", "tokens", "spacy_struct"),
}
_TOKEN_KEYS = {"pos": "pos", "tag": "tags", "morph": "morphs", "lemma": "lemmas", "dep": "deps"}
_LINE_BREAKS = {ord(char): f"\\u{ord(char):04x}" for char in "\x85\u2028\u2029"}


def write(docs: Iterable[Doc], path: Path) -> None:
    with text_output(path) as file:
        for doc in docs:
            line = json.dumps(_doc_object(doc), ensure_ascii=False)
            file.write((line if line.isascii() else line.translate(_LINE_BREAKS)) + "\n")


def _doc_object(doc: Doc) -> dict[str, Any]:
    name, origin, own = storage.get_doc_id(doc), get_origin(doc), doc.to_json()
    data: dict[str, Any] = {} if name is None else {"id": name}
    data |= {"text": own["text"], **(origin.fields or {})}
    if has_relations(doc):
        data["relations"] = list(map(_relation_object, get_relations(doc)))
    if records := storage.read(doc, constituents.KIND):
        data["trees"] = list(map(_tree_object, records))
    if storage.has(doc, arcs.KIND):
        data["arcs"] = [arc._asdict() for arc in arcs.get_arcs(doc)]
    if origin.passages:
        data["passages"] = origin.passages
    if "ents" in own:
        own["ents"] = list(map(_span_object, doc.ents))
    return data | own | {"format_version": storage.FORMAT_VERSION}


def _span_object(span: Span) -> dict[str, Any]:
    labels = {"label": span.label_, "kb_id": span.kb_id_}
    place = {"start": span.start_char, "end": span.end_char, "text": span.text}
    return place | {key: value for key, value in labels.items() if value}


def _relation_object(relation: Relation) -> dict[str, Any]:
    head, tail = (
        {"id": end.id, "label": end.label, "mentions": list(map(_span_object, end.mentions))}
        for end in (relation.head, relation.tail)
    )
    evidence = list(map(_span_object, relation.evidence))
    values = {"label": relation.label, "score": relation.score, "evidence": evidence}
    return {"head": head, "tail": tail, **values}


def _tree_object(record: storage.Record) -> dict[str, Any]:
    tree = constituents.build_tree(record)
    nodes = [[n.span.start, n.span.end, n.label, n.score] for n in tree.walk()]
    return {"brackets": str(tree), "nodes": nodes, "model": record.data["model"]}


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    return split_lines(path, options, _build)


def _build(record: Record, options: ReadOptions) -> Iterator[Doc]:
    number, line = record.lines[0]
    data = parse_json(line, record.path, number)
    if not isinstance(data, dict):
        raise StructError('expected a JSON object, such as {"text": "..."}')
    with record_errors(record.path, number, "the example"):
        docs = prodigy.docs_of(data, options) if prodigy.is_task(data) else [_doc(data, options)]
    yield from docs


def _doc(data: dict[str, Any], options: ReadOptions) -> Doc:
    storage.check_version(data.get("format_version", 1))
    if not isinstance(data["text"], str):
        raise ValueError("'text' is not a string")
    doc = _tokenised(data, options) if "tokens" in data else _raw(data, options)
    text = doc.text

    def span(item: dict[str, Any]) -> Span:
        start, end = item["start"], item["end"]
        differs = item.get("text", text[start:end]) != text[start:end]
        if differs and (problem := offset_problem(text, start, end, item["text"])):
            raise ValueError(problem)
        labels = _string(item.get("label") or ""), _string(item.get("kb_id") or "")
        found = doc.char_span(start, end, *labels) if 0 <= start <= end <= len(text) else None
        if found is None:
            raise ValueError(f"the offsets {start}-{end} are not on the edges of tokens")
        return found

    def entity(item: dict[str, Any]) -> Entity:
        return Entity(_string(item["id"]), _string(item["label"]), [*map(span, item["mentions"])])

    if "sents" in data and not doc.has_annotation("DEP"):
        set_sentences(doc, np.isin(range(len(doc)), [0, *(span(s).start for s in data["sents"])]))
    if "ents" in data:
        doc.set_ents(list(map(span, data["ents"])), default="outside")
    for key, group in data.get("spans", {}).items():
        doc.spans[key] = list(map(span, group))
    doc.cats = {label: float(score) for label, score in data.get("cats", {}).items()}
    if "relations" in data:
        relations = [
            Relation(
                entity(item["head"]),
                entity(item["tail"]),
                _string(item["label"]),
                item.get("score", 1.0),
                map(span, item.get("evidence", ())),
            )
            for item in data["relations"]
        ]
        set_relations(doc, relations)
    _set_trees(doc, data.get("trees", ()))
    if "arcs" in data:
        found = [arcs.Arc(**item) for item in data["arcs"]]
        arcs.set_arcs(doc, [arc._replace(label=_string(arc.label)) for arc in found])
    passages = [(int(start), int(end), str(kind)) for start, end, kind in data.get("passages", ())]
    set_origin(doc, Origin(passages, {k: v for k, v in data.items() if k not in _OWN_KEYS}))
    if data.get("id") is not None:
        storage.set_doc_id(doc, _string(str(data["id"])))
    if "spacy_struct" in data:  # as `spacy_struct.to_json` writes them
        storage.restore_records(doc, data["spacy_struct"])
        _doc_object(doc)  # so that any damage shows here
    return doc


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.40} is not a string")
    value.encode()  # JSON can spell half of a surrogate pair
    return value


def _raw(data: dict[str, Any], options: ReadOptions) -> Doc:
    items = [*data.get("ents", ()), *(s for own in data.get("spans", {}).values() for s in own)]
    for relation in data.get("relations", ()):
        items += [*relation["head"]["mentions"], *relation["tail"]["mentions"]]
    if not items:
        return tokenize(options.nlp, data["text"])
    mentions = [Mention(item["start"], item["end"], "") for item in items]
    return tokenize_around(options.nlp, data["text"], mentions, options.notes)


def _tokenised(data: dict[str, Any], options: ReadOptions) -> Doc:
    text, tokens, vocab = data["text"], data["tokens"], options.nlp.vocab
    if tokens and all(isinstance(token, str) for token in tokens):
        tokens = _located(text, tokens)
    bounds = [(token["start"], token["end"]) for token in tokens]
    for (_, last), (start, end) in zip([(0, 0), *bounds], bounds, strict=False):
        if not last <= start < end <= len(text):
            raise ValueError(f"the token at {start}-{end} is out of order, or outside the text")
    bare = doc_from_bounds(vocab, text, bounds)
    columns: dict[str, Any] = {
        name: [_string(token.get(key, "")) for token in tokens]
        for key, name in _TOKEN_KEYS.items()
        if any(key in token for token in tokens)
    }
    if not columns:
        return bare
    if len(bare) != len(tokens):
        raise ValueError("the tokens leave out part of the text")
    if "deps" in columns:
        columns["heads"] = [token["head"] for token in tokens]
        links = [arcs.Arc(i, head, "") for i, head in enumerate(columns["heads"])]
        if any(arc.head not in range(len(tokens)) for arc in links):
            raise ValueError("a token's head is not the number of a token")
        if len(arcs.without_cycles(links)) < len(links):
            raise ValueError("the tokens' heads form a cycle")
    words, spaces = [t.text for t in bare], [bool(t.whitespace_) for t in bare]
    return Doc(vocab, words=words, spaces=spaces, **columns)


def _located(text: str, words: list[str]) -> list[dict[str, int]]:
    tokens, end = [], 0
    for word in words:
        if (start := text.find(word, end)) < 0:
            raise ValueError(f"the token {word!r} is not in the text")
        end = start + len(word)
        tokens.append({"start": start, "end": end})
    return tokens


def _set_trees(doc: Doc, items: list[dict[str, Any]]) -> None:
    roots = []
    for item in items:
        path: list[Tree] = []
        for start, end, label, score in item["nodes"]:
            if not 0 <= start < end <= len(doc):
                raise ValueError(f"a tree's node covers {start}-{end}, of {len(doc)} tokens")
            while len(path) > 1 and path[-1].span.end < end:
                path.pop()
            path.append(Tree(doc[start:end], _string(label), score=score))
            if len(path) > 1:
                path[-2].add_child(path[-1])
        roots.append(path[0])
    models = {item.get("model") and _string(item["model"]) for item in items}
    model = models.pop() if len(models) == 1 else None
    if roots:
        constituents.store_sentences(doc, constituents.nodes_from_trees(doc, roots), model)
