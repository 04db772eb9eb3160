"""Parses that need no model."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from spacy.tokens import Doc
from spacy.training import Example

from ..arcs import ROOT_LABEL, UNSPECIFIED_LABEL, Arc, get_arcs
from ..runtime.sentences import sentence_bounds


def attach_to_neighbour(examples: Sequence[Example], step: int) -> Callable[[Doc], list[Arc]]:
    """Each word hangs from the next (1) or previous (-1), with the gold data's commonest label."""
    arcs = (arc for example in examples for arc in get_arcs(example.reference))
    labels = Counter(arc.label for arc in arcs if not arc.rule_made and arc.head != arc.dependent)
    label = labels.most_common(1)[0][0] if labels else UNSPECIFIED_LABEL

    def parse(doc: Doc) -> list[Arc]:
        chains = []
        for start, end in sentence_bounds(doc):
            if words := [token.i for token in doc[start:end] if not token.is_space][::step]:
                chains += [Arc(word, head, label) for word, head in pairwise(words)]
                chains.append(Arc(words[-1], words[-1], ROOT_LABEL))
        return chains

    return parse
