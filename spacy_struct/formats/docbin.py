"""spaCy's binary `.spacy` files, with the user data that holds trees, arcs and relations."""

import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import FormatError
from ..runtime.batching import consecutive_batches
from ..runtime.packing import pack_docs, unpack_docs
from .output import binary_output
from .records import Record
from .source import ReadOptions, read_bytes

OPENING = re.compile("x\udfff")
"""zlib's header, whose second byte is not UTF-8."""
_RECORD_TOKENS = 2_000
_CHARACTERS_PER_TOKEN = 5


def read(path: Path, vocab: Vocab) -> Iterator[Doc]:
    data = read_bytes(path)
    try:
        yield from unpack_docs(data, vocab)
    except (ValueError, KeyError, TypeError, IndexError, zlib.error):
        raise FormatError(path, None, "it is not a .spacy file, or it is damaged") from None


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    for docs in consecutive_batches(read(path, Vocab()), _RECORD_TOKENS):
        size = _CHARACTERS_PER_TOKEN * sum(map(len, docs))
        yield Record(_build, path, None, size, data=pack_docs(docs), docs=len(docs))


def _build(record: Record, options: ReadOptions) -> Iterator[Doc]:
    return unpack_docs(record.data, options.nlp.vocab)


def write(docs: Iterable[Doc], path: Path) -> None:
    with binary_output(path) as file:
        file.write(pack_docs(docs))
