"""`spacy-struct vote`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import StructError


def vote(
    pipelines: Annotated[list[str], typer.Argument(help="Dependency parsers.")],
    source: Annotated[Path, typer.Option("--input", "-i", help="Words, with any tags they have.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    min_votes: Annotated[int, typer.Option(min=1, help="How many must agree on a head.")] = 2,
    labels_from: Annotated[
        Path | None, typer.Option(help="Keep only the labels of this corpus's arcs.")
    ] = None,
) -> None:
    """Give a corpus the arcs that several parsers agree on, to train another parser."""
    from spacy.util import minibatch
    from tqdm import tqdm

    from .. import formats
    from ..arcs import get_arcs, set_arcs
    from ..dependency.voting import vote_on_arcs
    from ..formats.corpus import make_example
    from ..pretrained import load

    if min_votes > len(pipelines):
        raise StructError(f"--min-votes is {min_votes}, but there are {len(pipelines)} pipelines.")
    voters = [load(name) for name in pipelines]
    options = formats.ReadOptions(voters[0])
    labels = None
    if labels_from:
        labels = {a.label for doc in formats.read([labels_from], options) for a in get_arcs(doc)}
    given = ["words", "sentences", "tags", "morphology"]

    def labelled() -> Iterator[Any]:
        for docs in minibatch(tqdm(formats.read([source], options), disable=None, leave=False), 64):
            parsed = [
                nlp.pipe([make_example(nlp, doc, given).predicted for doc in docs])
                for nlp in voters
            ]
            for doc, *versions in zip(docs, *parsed, strict=True):
                set_arcs(doc, vote_on_arcs(map(get_arcs, versions), min_votes, labels))
                yield doc

    formats.write(labelled(), output)
