"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Pipeline = Annotated[
    str,
    typer.Argument(
        help="en_trees, en_chem_disease, bo_classical, an installed package or a folder."
    ),
]
Inputs = Annotated[
    list[str], typer.Argument(help="Files, folders, glob patterns, or - for standard input.")
]
Output = Annotated[
    Path, typer.Option("--output", "-o", help="Where to write. - is standard output.")
]
SourceFormat = Annotated[
    str | None,
    typer.Option(
        "--from",
        help="text, jsonl, spacy, conllu, conll2000, penn, pubtator, bioc, gda, docred, prodigy, "
        "brat or wikisplit. Detected if not given.",
    ),
]
TargetFormat = Annotated[
    str | None,
    typer.Option(
        "--to",
        help="jsonl, spacy, conllu, penn, pubtator, bioc, brat, csv or graphml. By default, that "
        "of the output's suffix, and jsonl for standard output.",
    ),
]
SkipInvalid = Annotated[
    bool, typer.Option("--skip-invalid", help="Go on past damaged records, and count them.")
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
Encoding = Annotated[
    str | None, typer.Option(help="The input's encoding, if it is not UTF-8 or UTF-16.")
]
Partial = Annotated[
    bool, typer.Option("--partial", help='In CoNLL-U, read the head 0 as "not annotated".')
]
PunctuationPrior = Annotated[
    float, typer.Option(min=0, help="Trees: the weight of the punctuation prior in a vote.")
]
