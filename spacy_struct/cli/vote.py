"""`spacy-struct vote`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import StructError
from .options import PunctuationPrior


def vote(
    pipelines: Annotated[
        list[str], typer.Argument(help="Parsers of one kind: names, folders or glob patterns.")
    ],
    source: Annotated[Path, typer.Option("--input", "-i", help="Words, with any tags they have.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    min_votes: Annotated[int, typer.Option(min=1, help="Arcs: how many must agree on a head.")] = 2,
    labels_from: Annotated[
        Path | None, typer.Option(help="Arcs: keep only the labels of this corpus's arcs.")
    ] = None,
    punctuation_prior: PunctuationPrior = 1.0,
    jobs: Annotated[int, typer.Option(min=1, help="How many processes to parse in.")] = 1,
) -> None:
    """Give a corpus the arcs or the trees that several parsers agree on, to train another."""
    from functools import partial

    from tqdm import tqdm

    from .. import formats
    from ..arcs import get_arcs
    from ..pretrained import expand
    from ..runtime.batching import consecutive_batches
    from ..runtime.workers import map_docs
    from .voters import Voters

    voters = Voters(expand(pipelines))
    options = formats.ReadOptions(voters.pipelines[0])
    if voters.parse_constituents:
        label: Any = partial(voters.vote_on_trees, punctuation_prior=punctuation_prior)
    else:
        if min_votes > len(voters.pipelines):
            count = len(voters.pipelines)
            raise StructError(f"--min-votes is {min_votes}, but there are {count} pipelines.")
        labels = None
        if labels_from:
            labels = {
                a.label for doc in formats.read([labels_from], options) for a in get_arcs(doc)
            }
        label = partial(voters.vote_on_arcs, min_votes=min_votes, labels=labels)
    docs: Iterator = iter(tqdm(formats.read([source], options), disable=None, leave=False))
    batches = consecutive_batches(docs, 20_000)
    formats.write(map_docs(label, batches, options.nlp.vocab, jobs), output)
