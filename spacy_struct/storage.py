"""How a Doc stores annotations: plain JSON records, keyed by character offset.

A record's key has the shape of a Span extension's, so `Doc.from_docs` and `Span.as_doc` shift it.
Offsets inside a record count from the record's start, and so stay true after the shift. A checksum
of the text catches a record that has landed anywhere else. It is in the key too, so that such a
record can't overwrite the one that belongs there.
"""

import zlib
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from .errors import StructError, warn

FORMAT_VERSION = 1
_PREFIX = "spacy_struct."
_ID_KEY = ("._.", _PREFIX + "id", None, None)


@dataclass(frozen=True)
class Record:
    """Stored data about one span."""

    span: Span
    data: Any

    def resolve(self, start: int, end: int, label: str = "", kb_id: str = "") -> Span | None:
        """The span at stored offsets, or None if they are no longer on token boundaries."""
        origin = self.span.start_char
        return self.span.doc.char_span(origin + start, origin + end, label=label, kb_id=kb_id)


def user_data(doc: Doc) -> dict[Any, Any]:
    """`doc.user_data`, which spaCy's type stubs say has only string keys."""
    return doc.user_data


def offsets(span: Span, within: Span) -> list[int]:
    """A span's offsets, as the record of `within` stores them."""
    return [span.start_char - within.start_char, span.end_char - within.start_char]


def write(span: Span, kind: str, data: Any) -> None:
    if len(span):
        checksum = _checksum(span)
        key = ("._.", f"{_PREFIX}{kind}:{checksum}", span.start_char, span.end_char)
        value = {"version": FORMAT_VERSION, "checksum": checksum, "data": data}
        user_data(span.doc)[key] = value


def has(doc: Doc, kind: str) -> bool:
    """Whether the Doc holds such records at all, without checking them against its text."""
    return bool(_keys(doc, kind))


def clear(doc: Doc, kind: str) -> None:
    for key in _keys(doc, kind):
        del user_data(doc)[key]


def read(doc: Doc, kind: str, covering: Span | None = None) -> list[Record]:
    """The Doc's records of one kind in text order, or only the one that covers a span."""
    if not len(doc):
        return []
    first, last = 0, doc[:].end_char
    if covering is not None:
        first, last = covering.start_char, covering.end_char
    # `Span.as_doc` also copies the records of the text around the span.
    keys = [key for key in _keys(doc, kind) if key[2] < last and key[3] > first]
    records: list[Record] = []
    strays = []
    for key in sorted(keys, key=lambda key: key[2:]):
        value = user_data(doc)[key]
        check_version(value["version"])
        free = key[2] >= (records[-1].span.end_char if records else 0)
        span = doc.char_span(key[2], key[3]) if free else None
        if span is not None and _checksum(span) == value["checksum"]:
            records.append(Record(span, value["data"]))
        else:
            strays.append(key[2:])
    for start, end in strays:
        if not any(r.span.start_char < end and start < r.span.end_char for r in records):
            warn_dropped(kind)
    if covering is None:
        return records
    return [r for r in records if r.span.start_char <= first and last <= r.span.end_char]


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise StructError(
            f"This Doc is stored in format {version}, and this release reads up to "
            f"format {FORMAT_VERSION}. Upgrade spacy-struct."
        )


def warn_dropped(kind: str) -> None:
    warn(
        f"Stored '{kind}' annotations no longer fit this Doc's tokens, and those that don't are "
        "left out. Run the component again after cutting or retokenising a Doc."
    )


def get_doc_id(doc: Doc) -> str | None:
    """The name that the Doc had in its corpus file, such as a PubMed id."""
    return user_data(doc).get(_ID_KEY)


def set_doc_id(doc: Doc, name: str) -> None:
    user_data(doc)[_ID_KEY] = name


def forget_doc_id(doc: Doc) -> None:
    user_data(doc).pop(_ID_KEY, None)


def to_json(doc: Doc) -> dict[str, Any]:
    """`doc.to_json()` plus this package's annotations, which spaCy leaves out."""
    records = [[*key[1:], value] for key, value in user_data(doc).items() if _is_ours(key)]
    return {**doc.to_json(), "spacy_struct": records}


def from_json(vocab: Vocab, data: dict[str, Any]) -> Doc:
    """Rebuild the Doc that `to_json` was given."""
    data = dict(data)
    records = data.pop("spacy_struct", ())
    doc = Doc(vocab).from_json(data)
    restore_records(doc, records)
    return doc


def restore_records(doc: Doc, records: Any) -> None:
    for name, start, end, value in records:
        user_data(doc)["._.", name, start, end] = value


def _is_ours(key: Any) -> bool:
    return isinstance(key, tuple) and len(key) == 4 and str(key[1]).startswith(_PREFIX)


def _keys(doc: Doc, kind: str) -> list[tuple[str, str, int, int]]:
    name = _PREFIX + kind
    return [key for key in user_data(doc) if _is_ours(key) and key[1].partition(":")[0] == name]


def _checksum(span: Span) -> int:
    return zlib.crc32(span.text.encode("utf-8", "surrogatepass"))
