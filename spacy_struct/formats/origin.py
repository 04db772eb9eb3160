"""What a file said of a Doc besides its annotations, kept so that it can be written again."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc

from .. import storage

_KIND = "origin"


class Origin(NamedTuple):
    passages: Sequence[tuple[int, int, str]] = ()
    """The start, end and kind of its title, abstract or paragraphs."""
    fields: dict[str, Any] | None = None
    """The keys of its JSON object that we have no use for."""


def set_origin(doc: Doc, origin: Origin) -> None:
    if origin.passages or origin.fields:
        storage.write(doc[:], _KIND, json.dumps(origin))


def get_origin(doc: Doc) -> Origin:
    """A Doc that was joined from several has none."""
    records = storage.read(doc, _KIND)
    if len(records) != 1 or len(records[0].span) < len(doc):
        return Origin()
    passages, fields = json.loads(records[0].data)
    return Origin(list(map(tuple, passages)), fields)
