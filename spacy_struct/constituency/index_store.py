"""The files of a phrase index. They are written as a stream, and read through memory maps."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import StructError
from ..runtime.pipe import check_version

FORMAT_VERSION = 1
META = "phrase_index.json"
PHRASE = np.dtype([("text_at", "<i8"), ("start", "<i4"), ("end", "<i4"), ("norm", "<f4")])
"""Where its sentence's line starts, its characters in that sentence, and its vector's norm."""
_VECTORS, _PHRASES, _SENTENCES = "vectors.int8", "phrases.bin", "sentences.jsonl"


class Entries(NamedTuple):
    """Some sentences as (document number, text, phrase offsets), and all those phrases' vectors."""

    sentences: list[tuple[int, str, list[tuple[int, int]]]]
    vectors: np.ndarray


def write_index(folder: Path, batches: Iterable[Entries], meta: dict[str, Any]) -> None:
    count = width = 0
    with (
        (folder / _VECTORS).open("wb") as vectors,
        (folder / _PHRASES).open("wb") as phrases,
        (folder / _SENTENCES).open("wb") as sentences,
    ):
        for batch in batches:
            scaled = 127 * batch.vectors / np.abs(batch.vectors).max(axis=1, keepdims=True)
            rounded = scaled.round()
            norms, rows = iter(np.linalg.norm(rounded, axis=1).tolist()), []
            for document, text, offsets in batch.sentences:
                at = sentences.tell()
                rows += [(at, start, end, next(norms)) for start, end in offsets]
                sentences.write(json.dumps([document, text]).encode() + b"\n")
            vectors.write(rounded.astype(np.int8).tobytes())
            phrases.write(np.array(rows, dtype=PHRASE).tobytes())
            count, width = count + len(rows), rounded.shape[1]
        sizes = {"phrases": count, "width": width, "text_bytes": sentences.tell()}
    if not count:
        raise StructError("The corpus has no phrase of two words or more to index.")
    meta = {"format_version": FORMAT_VERSION, **sizes, **meta}
    (folder / META).write_text(json.dumps(meta), encoding="utf-8")


class IndexFiles:
    def __init__(self, folder: Path) -> None:
        try:
            self.meta = json.loads((folder / META).read_text("utf-8"))
            version = self.meta["format_version"]
            if version <= FORMAT_VERSION:
                shape = self.meta["phrases"], self.meta["width"]
                self.vectors = np.memmap(folder / _VECTORS, np.int8, "r", shape=shape)
                self.phrases = np.memmap(folder / _PHRASES, PHRASE, "r", shape=shape[:1])
                size = self.meta["text_bytes"]
                self._texts = np.memmap(folder / _SENTENCES, np.uint8, "r", shape=size)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise StructError(f"{folder} is not a phrase index, or is damaged ({error}).") from None
        check_version(version, folder, FORMAT_VERSION)

    def sentence(self, row: int) -> tuple[int, str]:
        """The number of a phrase's document, and the text of its sentence."""
        places = self.phrases["text_at"]
        start, after = places[row], row
        while after < len(places) and places[after] == start:
            after += 1
        end = places[after] if after < len(places) else len(self._texts)
        document, text = json.loads(self._texts[start:end].tobytes())
        return document, text
