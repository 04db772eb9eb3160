"""spaCy's binary `.spacy` files, with the user data that holds trees, arcs and relations."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import FormatError
from ..runtime.packing import pack_docs, unpack_docs
from .source import ReadOptions, read_bytes


def read(path: Path, options: ReadOptions) -> Iterator[Doc]:
    data = read_bytes(path)
    try:
        return unpack_docs(data, options.nlp.vocab)
    except (ValueError, KeyError, TypeError, zlib.error):
        raise FormatError(path, None, "it is not a .spacy file, or it is damaged") from None


def write(docs: Iterable[Doc], path: Path) -> None:
    path.write_bytes(pack_docs(docs))
