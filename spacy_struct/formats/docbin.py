"""spaCy's binary `.spacy` files, with the user data that holds trees, arcs and relations."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin

from ..errors import FormatError
from .source import ReadOptions, read_bytes


def read(path: Path, options: ReadOptions) -> Iterator[Doc]:
    data = read_bytes(path)
    try:
        docs = DocBin(store_user_data=True).from_bytes(data)
    except (ValueError, KeyError, TypeError, zlib.error):
        raise FormatError(path, None, "it is not a .spacy file, or it is damaged") from None
    return docs.get_docs(options.nlp.vocab)


def write(docs: Iterable[Doc], path: Path) -> None:
    DocBin(store_user_data=True, docs=docs).to_disk(path)
