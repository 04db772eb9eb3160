"""Opening files and pipes as people save them, a piece at a time."""

import codecs
import contextlib
import gzip
import io
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from spacy.language import Language

from ..errors import STANDARD_STREAM, FormatError

MAX_LINE = 50_000_000
"""In characters."""
MAX_WHOLE_FILE = 500_000_000
"""In bytes or characters once unzipped, for the formats that can't be read in pieces."""
_HEAD_BYTES = 65_536
_GZIP = b"\x1f\x8b"
_BOM = "\ufeff"
_UNDECODED = "\udfff"  # no decoder gives a lone surrogate
_MARK_ERRORS = "spacy_struct.mark"
codecs.register_error(_MARK_ERRORS, lambda error: (_UNDECODED, error.end))  # type: ignore[attr-defined]


@dataclass(frozen=True)
class ReadOptions:
    nlp: Language
    """Supplies the vocabulary, and the tokenizer for formats that hold raw text."""
    encoding: str | None = None
    partial: bool = False
    """In CoNLL-U, whether the head 0 means "not annotated"."""
    notes: Counter[str] = field(default_factory=Counter, compare=False)
    """Readers count here what they had to adjust or leave out."""
    skip_invalid: bool = False
    """Whether a damaged record gives a warning instead of an error."""


def suffix_of(path: Path) -> str:
    """The suffix in lower case, looking past `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_pipe(path: Path) -> bool:
    return path == STANDARD_STREAM or path.is_fifo() or path.is_char_device()


class _Source(io.RawIOBase):
    """A stream whose first bytes can be looked at before it is read."""

    def __init__(self, path: Path) -> None:
        self._owned = path != STANDARD_STREAM
        self._rest: Any = path.open("rb") if self._owned else sys.stdin.buffer
        self.head = self._rest.read(_HEAD_BYTES)
        self._first = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._first.readinto(buffer) or self._rest.readinto1(buffer)

    def close(self) -> None:
        if self._owned and hasattr(self, "head"):
            self._rest.close()
        super().close()


_peeked_pipes: dict[Path, _Source] = {}


@contextlib.contextmanager
def _file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(path, None, f"the gzip data is damaged ({error})") from None
    except OSError as error:
        raise FormatError(path, None, f"it can't be opened ({error.strerror})") from None


def _decoder(path: Path, stream: Any, encoding: str | None, newline: str | None) -> IO[str]:
    head = stream.peek(3)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif encoding is None or head.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    elif encoding.lower().replace("-", "") == "utf16":  # with no mark, as Windows writes it
        encoding = "utf-16-le"
    try:
        return io.TextIOWrapper(stream, encoding, _MARK_ERRORS, newline)
    except LookupError:
        raise FormatError(path, None, f"there is no encoding called '{encoding}'") from None


def read_opening(path: Path, encoding: str | None = None) -> str:
    """How the text begins. A pipe can still be read from its start afterwards."""
    with _file_errors(path):
        source = _peeked_pipes.get(path) or _Source(path)
        if is_pipe(path):
            _peeked_pipes[path] = source
        else:
            source.close()
        head = source.head
        if head.startswith(_GZIP):
            head = zlib.decompressobj(wbits=31).decompress(head, _HEAD_BYTES)
    text = _decoder(path, io.BufferedReader(io.BytesIO(head)), encoding, None).read(20_000)
    return text.replace(_BOM, "").lstrip()


@contextlib.contextmanager
def open_binary(path: Path) -> Iterator[Any]:
    with _file_errors(path), _peeked_pipes.pop(path, None) or _Source(path) as source:
        stream = io.BufferedReader(source, _HEAD_BYTES)
        yield gzip.GzipFile(fileobj=stream) if source.head.startswith(_GZIP) else stream


def _read_whole(path: Path, stream: IO[Any]) -> Any:
    too_large = path.is_file() and path.stat().st_size > MAX_WHOLE_FILE
    pieces, size = [stream.read(0)], 0
    while not too_large and (piece := stream.read(1 << 20)):
        pieces.append(piece)
        size += len(piece)
        too_large = size > MAX_WHOLE_FILE
    if too_large:
        cause = f"this format is read whole, up to {MAX_WHOLE_FILE // 10**6} MB; split the file"
        raise FormatError(path, None, cause)
    return pieces[0].join(pieces)


def read_bytes(path: Path) -> bytes:
    with open_binary(path) as stream:
        return _read_whole(path, stream)


def check_text(text: str, path: Path, first_line: int, encoding: str | None) -> str:
    """Refuse text that could not be decoded."""
    causes = {
        "\0": "it holds a NUL character; if it is UTF-16 text, give --encoding utf-16-le",
        _UNDECODED: f"this is not {encoding or 'utf-8'} text; "
        "name its encoding, as in --encoding latin-1",
    }
    for char, cause in causes.items():
        if char in text:
            raise FormatError(path, first_line + text.count("\n", 0, text.index(char)), cause)
    return text


def read_text(path: Path, encoding: str | None = None, *, keep_newlines: bool = False) -> str:
    """A file's text, unzipped and without its byte order mark. Lines end in a bare newline."""
    with open_binary(path) as stream:
        text = _read_whole(path, _decoder(path, stream, encoding, "" if keep_newlines else None))
    return check_text(text, path, 1, encoding).removeprefix(_BOM)


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_chunks(path: Path, encoding: str | None = None) -> Iterator[str]:
    line = 1
    with open_binary(path) as stream:
        text = _decoder(path, stream, encoding, None)
        while chunk := text.read(_HEAD_BYTES):
            yield check_text(chunk, path, line, encoding)
            line += chunk.count("\n")


def read_lines(
    path: Path, encoding: str | None = None, *, checked: bool = True
) -> Iterator[tuple[int, str]]:
    """Each line with its number. Files joined with `cat` may have a byte order mark on any."""
    with open_binary(path) as stream:
        text = _decoder(path, stream, encoding, None)
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 2), ""), start=1):
            line = line.removesuffix("\n").removeprefix(_BOM)
            if len(line) > MAX_LINE:
                raise FormatError(path, number, f"the line is over {MAX_LINE:,} characters long")
            yield number, check_text(line, path, number, encoding) if checked else line
