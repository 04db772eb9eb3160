"""Opening files as people save them, and replacing files safely."""

import codecs
import contextlib
import gzip
import os
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy.language import Language

from ..errors import FormatError


@dataclass(frozen=True)
class ReadOptions:
    nlp: Language
    """Supplies the vocabulary, and the tokenizer for formats that hold raw text."""
    encoding: str | None = None
    partial: bool = False
    """In CoNLL-U, whether the head 0 means "not annotated"."""
    notes: Counter[str] = field(default_factory=Counter, compare=False)
    """Readers count here what they had to adjust or leave out."""


def suffix_of(path: Path) -> str:
    """The suffix in lower case, looking past `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(path, None, f"the gzip data is damaged ({error})") from None
    except OSError as error:
        raise FormatError(path, None, f"it can't be opened ({error.strerror})") from None


def read_text(path: Path, encoding: str | None = None, *, keep_newlines: bool = False) -> str:
    """A file's text, unzipped and without its byte order mark. Lines end in a bare newline."""
    data = read_bytes(path)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif encoding is None or data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8"
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise FormatError(path, None, f"there is no encoding called '{encoding}'") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"this is not {encoding} text; name its encoding, as in --encoding latin-1"
        raise FormatError(path, line, cause) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        cause = "it holds a NUL character; if it is UTF-16 text, give --encoding utf-16-le"
        raise FormatError(path, line, cause)
    return text if keep_newlines else unix_newlines(text)


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line with its number. Files joined with `cat` may have a byte order mark on any."""
    for number, line in enumerate(read_text(path, encoding).split("\n"), start=1):
        yield number, line.removeprefix("\ufeff")


@contextlib.contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """A temporary path that replaces `path` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield temporary
        if path.suffix.lower() == ".gz":
            temporary.write_bytes(gzip.compress(temporary.read_bytes()))
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
