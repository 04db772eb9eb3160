"""Penn Treebank brackets: a Doc for each tree, with its words, tags and `doc._.tree`."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from spacy.tokens import Doc

from ..brackets import parse_brackets
from ..constituents import split_sentences, store_sentences
from ..runtime.sentences import set_sentences
from .source import ReadOptions, read_text

OPENING = re.compile(r"\(\s*[A-Z0-9-]*\s*\(\s*[A-Z][^\s()]*\s+[^\s)]")


def read(path: Path, options: ReadOptions) -> Iterator[Doc]:
    text = read_text(path, options.encoding).replace("\ufeff", "")
    for tree in parse_brackets(text, str(path)):
        places = range(len(tree.words))
        doc = Doc(
            options.nlp.vocab,
            words=tree.words,
            spaces=[i < places[-1] for i in places],
            tags=[tree.tags.get(i, "") for i in places],
        )
        sentences = split_sentences([(*node, None) for node in tree.nodes])
        set_sentences(doc, np.isin(places, [0, *(nodes[0][0] for nodes in sentences)]))
        store_sentences(doc, sentences)
        yield doc
