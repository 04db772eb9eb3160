"""Several pipelines that parse the same words."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from ..arcs import get_arcs, set_arcs
from ..constituency.pipe import DioraPipe
from ..constituency.priors import Priors
from ..constituency.voting import vote_on_trees
from ..dependency.voting import vote_on_arcs
from ..errors import StructError
from ..formats.corpus import make_input
from ..pretrained import load


class Voters:
    def __init__(self, names: Sequence[str]) -> None:
        self.pipelines = list(map(load, names))
        kinds = {any(isinstance(p, DioraPipe) for _, p in nlp.pipeline) for nlp in self.pipelines}
        if len(kinds) > 1:
            raise StructError("Some of these pipelines make constituency trees, and some don't.")
        self.parse_constituents = kinds.pop()

    def _versions(self, docs: list[Doc], given: list[str]) -> Iterator[tuple[Doc, ...]]:
        parsed = [
            nlp.pipe([make_input(nlp, doc, given) for doc in docs], batch_size=len(docs))
            for nlp in self.pipelines
        ]
        return zip(*parsed, strict=True)

    def vote_on_trees(self, docs: list[Doc], punctuation_prior: float) -> list[Doc]:
        for doc, versions in zip(docs, self._versions(docs, ["words", "sentences"]), strict=True):
            vote_on_trees(doc, versions, Priors(punctuation_prior))
        return docs

    def vote_on_arcs(self, docs: list[Doc], min_votes: int, labels: set[str] | None) -> list[Doc]:
        given = ["words", "sentences", "tags", "morphology"]
        for doc, versions in zip(docs, self._versions(docs, given), strict=True):
            set_arcs(doc, vote_on_arcs(map(get_arcs, versions), min_votes, labels))
        return docs
