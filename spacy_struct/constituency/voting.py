"""The tree that several parsers agree on most."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from .. import storage
from ..constituents import KIND, phrase_bounds, store_sentences
from .cky import cky
from .grids import flag_spans
from .priors import Priors, marks_of
from .sentences import find_sentences, join_pieces, leaf_labels, make_nodes

_MAX_LENGTH = 100


def vote_on_trees(doc: Doc, versions: Sequence[Doc], priors: Priors) -> None:
    """Give each sentence the binary tree with the most votes from its parsed versions, plus priors.

    A node's score is its share of the votes.
    """
    ballots = [find_sentences(doc, _MAX_LENGTH, True, tree=phrase_bounds(v)) for v in versions]
    tags, parsed = leaf_labels(doc), []
    for voted in zip(*ballots, strict=True):
        sentence, trees = voted[0]._replace(spans=[]), []
        for pieces in zip(*(ballot.pieces() for ballot in voted), strict=True):
            words = sentence.words[pieces[0][0]]
            shares = flag_spans([own for _, own in pieces], len(words)).mean(axis=2, keepdims=True)
            (tree,) = cky(None, shares + priors(marks_of(words)[:, np.newaxis]))
            trees.append([(i, j, shares.item(j - i - 1, i, 0)) for i, j in tree])
        parsed.append(make_nodes(sentence, join_pieces(sentence, trees), tags))
    storage.clear(doc, KIND)
    store_sentences(doc, parsed)
