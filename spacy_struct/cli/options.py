"""Options that several commands share."""

from typing import Annotated

import typer

SourceFormat = Annotated[
    str | None,
    typer.Option(
        "--from",
        help="spacy, conllu, conll2000, penn, pubtator, bioc, gda, docred, prodigy, brat, text or "
        "wikisplit. Detected if not given.",
    ),
]
Encoding = Annotated[
    str | None, typer.Option(help="The input's encoding, if it is not UTF-8 or UTF-16.")
]
Partial = Annotated[
    bool, typer.Option("--partial", help='In CoNLL-U, read the head 0 as "not annotated".')
]
PunctuationPrior = Annotated[
    float, typer.Option(min=0, help="Trees: the weight of the punctuation prior in a vote.")
]
