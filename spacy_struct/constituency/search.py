"""Finding the phrases of a corpus that are nearest to a given one."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span

from .. import storage
from ..constituents import KIND, phrase_bounds
from ..errors import StructError
from ..phrase_vectors import find_encoder
from ..runtime.batching import consecutive_batches
from .index_store import META, Entries, IndexFiles, write_index
from .marked import marked_phrase
from .pipe import DioraPipe
from .punctuation import body_length
from .sentences import by_sentence

_BATCH_WORDS = 40_000
_BLOCK = 8192


class Match(NamedTuple):
    score: float
    """The cosine of the two phrase vectors."""
    sentence: str
    start_char: int
    end_char: int
    document: int
    """The position of the sentence's document in the corpus, from 0."""

    @property
    def text(self) -> str:
        return self.sentence[self.start_char : self.end_char]

    def __str__(self) -> str:
        return f"{self.sentence[: self.start_char]}[{self.text}]{self.sentence[self.end_char :]}"


class PhraseIndex:
    """The constituents of a corpus with their phrase vectors, in a folder. See `build`."""

    def __init__(self, nlp: Language, path: str | Path) -> None:
        """Open a saved index, with the pipeline that built it."""
        self.nlp, self._charts = nlp, _parser_of(nlp).phrases
        self._files = IndexFiles(Path(path))
        if self._files.meta["model"] != self._charts.fingerprint:
            raise StructError(f"The index {path} was built with another model. Build it again.")

    @classmethod
    def build(
        cls, nlp: Language, corpus: Iterable[str | Doc], path: str | Path, *, source: str = ""
    ) -> "PhraseIndex":
        """Parse the corpus and save its phrases in the folder `path`, replacing any index there.

        `source` is any note that tells this corpus from others. It is kept as `index.source`.
        """
        parser, folder = _parser_of(nlp), Path(path).resolve()
        if isinstance(corpus, str | Doc):
            corpus = [corpus]
        taken = folder.is_file() or (folder.is_dir() and any(folder.iterdir()))
        if taken and not (folder / META).is_file():
            raise StructError(f"{path} exists and is not a phrase index. Choose another path.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".index-", dir=folder.parent) as scratch:
            meta = {"model": parser.phrases.fingerprint, "source": source}
            write_index(Path(scratch), _entries(parser, nlp.pipe(corpus)), meta)
            folder.mkdir(exist_ok=True)
            for file in sorted(Path(scratch).iterdir(), key=lambda file: file.name == META):
                shutil.move(file, folder / file.name)
        return cls(nlp, folder)

    @property
    def source(self) -> str:
        return self._files.meta["source"]

    def __len__(self) -> int:
        return len(self._files.phrases)

    def search(self, query: str | Span, k: int = 10) -> list[Match]:
        """The `k` nearest phrases, best first, to a parsed span or to "text with a [phrase]"."""
        if k < 1:
            raise StructError(f"The number of phrases to find is {k}, but must be at least 1.")
        if isinstance(query, str):
            span = marked_phrase(self.nlp.make_doc, query)
            sentence = span.doc[:]
        else:
            span, sentence = query, find_encoder(query)[1]
        vector = torch.from_numpy(self._charts.encode_phrases([(span, sentence)])[0])
        files, unit = self._files, vector / vector.norm()
        blocks = (files.vectors[i : i + _BLOCK] for i in range(0, len(self), _BLOCK))
        products = torch.cat(
            [torch.from_numpy(block.astype(np.float32)) @ unit for block in blocks]
        )
        best = (products / torch.tensor(files.phrases["norm"].copy())).topk(min(k, len(self)))
        matches = []
        for score, row in zip(best.values.tolist(), best.indices.tolist(), strict=True):
            (document, text), phrase = files.sentence(row), files.phrases[row]
            matches.append(Match(score, text, int(phrase["start"]), int(phrase["end"]), document))
        return matches


def _parser_of(nlp: Language) -> DioraPipe:
    parsers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, DioraPipe)]
    if not parsers:
        raise StructError(
            "Phrase search needs a pipeline with diora_constituency, such as en_trees."
        )
    parsers[-1].require_weights()
    return parsers[-1]


def _entries(parser: DioraPipe, docs: Iterable[Doc]) -> Iterator[Entries]:
    number = 0
    for batch in consecutive_batches(docs, _BATCH_WORDS):
        sentences, phrases = [], []
        for doc in batch:
            for sentence, spans in _phrases(doc):
                offsets = [
                    (s.start_char - sentence.start_char, s.end_char - sentence.start_char)
                    for s in spans
                ]
                sentences.append((number, sentence.text, offsets))
                phrases += [(span, sentence) for span in spans]
            number += 1
        if phrases:
            yield Entries(sentences, parser.phrases.encode_phrases(phrases))


def _phrases(doc: Doc) -> Iterator[tuple[Span, list[Span]]]:
    """Each sentence's constituents, but for those that only add its trailing punctuation."""
    sentences = [record.span for record in storage.read(doc, KIND)]
    found = by_sentence(phrase_bounds(doc), [(s.start, s.end) for s in sentences])
    for sentence, bounds in zip(sentences, found, strict=True):
        words = [token for token in sentence if not token.is_space]
        body = words[: body_length([token.text for token in words])]
        kept = {(max(i, body[0].i), min(j, body[-1].i + 1)) for i, j in bounds}
        if spans := [doc[i:j] for i, j in sorted(kept) if j - i > 1]:
            yield sentence, spans
