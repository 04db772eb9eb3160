"""Corpus readers for training configs. Unlike spaCy's, they can give a model its gold inputs."""

import functools
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Literal, get_args

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import filter_spans

from ..errors import StructError, warn
from ..relation import MENTIONS_KEY
from ..runtime.sentences import has_sentences, sentence_starts, set_sentences
from ..runtime.settings import Count, Size, checked
from ..runtime.tokens import copy_spans
from . import ReadOptions, read
from .selection import bare_sentences

Layer = Literal["words", "sentences", "tags", "morphology", "parse", "mentions"]
LAYERS: tuple[Layer, ...] = get_args(Layer)
Reader = Callable[[Language], Iterable[Example]]
Paths = str | Path | list[str] | None
_ATTRIBUTES = {"tags": ["POS", "TAG"], "morphology": ["MORPH"], "parse": ["HEAD", "DEP"]}


def make_example(nlp: Language, gold: Doc, given: Collection[str]) -> Example:
    """An Example whose input Doc has the `given` layers of the gold one, and nothing else."""
    if gold.vocab is not nlp.vocab:
        gold = Doc(nlp.vocab).from_bytes(gold.to_bytes())  # which brings its strings along
    return Example(make_input(nlp, gold, given), gold)


def make_input(nlp: Language, gold: Doc, given: Collection[str]) -> Doc:
    if gold.vocab is not nlp.vocab and set(given) - {"words", "sentences"}:
        return make_example(nlp, gold, given).predicted
    if "words" in given:
        words, spaces = [token.text for token in gold], [bool(t.whitespace_) for t in gold]
        doc = Doc(nlp.vocab, words=words, spaces=spaces)
    elif set(given) - {"mentions"}:
        raise StructError(f"The gold layers {sorted(given)} can be given only with 'words'.")
    else:
        doc = nlp.make_doc(gold.text)
    if "sentences" in given and has_sentences(gold):
        set_sentences(doc, sentence_starts(gold))
    for layer, names in _ATTRIBUTES.items():
        if layer in given and any(gold.has_annotation(name) for name in names if name != "HEAD"):
            doc.from_array(names, gold.to_array(names))  # type: ignore[arg-type]
    if "mentions" in given:
        doc.set_ents([], default="outside")  # having none is an answer too
        copy_spans(gold, doc)
    return doc


def _docs(nlp: Language, path: Paths, encoding: str | None, partial: bool = False) -> Iterator[Doc]:
    if not path:
        raise StructError(
            "A corpus has no path. Give one, as in --paths.train FILE --paths.dev FILE."
        )
    paths = path if isinstance(path, list) else [path]
    return (doc for doc in read(paths, ReadOptions(nlp, encoding, partial)) if len(doc))


@checked
def create_corpus_v1(
    path: Paths,
    given: list[Layer],
    limit: Count = 0,
    encoding: str | None = None,
    partial: bool = False,
) -> Reader:
    """Annotated files or folders in any format. Docs are never split, so they keep everything."""

    @functools.lru_cache(maxsize=1)  # spaCy reads the dev corpus again for every evaluation
    def gold_docs(nlp: Language) -> list[Doc]:
        return list(map(_with_ents, islice(_docs(nlp, path, encoding, partial), limit or None)))

    return lambda nlp: (make_example(nlp, gold, given) for gold in gold_docs(nlp))


def _with_ents(doc: Doc) -> Doc:
    """An entity recogniser learns from `doc.ents`, which can't overlap, so the longest stay."""
    if MENTIONS_KEY in doc.spans and not doc.has_annotation("ENT_IOB"):
        doc.set_ents(filter_spans(doc.spans[MENTIONS_KEY]), default="outside")
    return doc


@checked
def create_raw_sentences_v1(
    path: Paths, min_length: Size = 3, max_length: Size = 20, encoding: str | None = None
) -> Reader:
    """Each distinct sentence of the files, as bare words: any annotation is left behind."""

    @functools.lru_cache(maxsize=1)  # spaCy reads the corpus again for each step of its set-up
    def examples(nlp: Language) -> list[Example]:
        docs = list(bare_sentences(_docs(nlp, path, encoding), min_length, max_length))
        if not docs:
            warn(f"{path} has no sentence of {min_length} to {max_length} words.")
        return [Example(doc, doc) for doc in docs]

    return lambda nlp: iter(examples(nlp))
