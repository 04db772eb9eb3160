"""`spacy-struct evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..errors import StructError
from .options import Encoding, GpuId, Partial, PunctuationPrior, SourceFormat
from .tables import format_table


def evaluate(
    pipeline: Annotated[
        str, typer.Argument(help="A bundled name, a package, a folder or a glob pattern.")
    ],
    gold: Annotated[list[str], typer.Argument(help="Annotated files, folders or glob patterns.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the scores as JSON.")
    ] = None,
    given: Annotated[
        str | None,
        typer.Option(
            help="The gold layers that the pipeline gets, from words, sentences, tags, morphology, "
            "parse and mentions, with commas between them; or 'text' for none. "
            "By default, those that it can't make itself."
        ),
    ] = None,
    ignore_pairs: Annotated[
        Path | None,
        typer.Option(help="Also score without these rows of: document id, head id, tail id."),
    ] = None,
    similarity: Annotated[bool, typer.Option(help="Score phrase vectors too.")] = True,
    source_format: SourceFormat = None,
    encoding: Encoding = None,
    partial: Partial = False,
    gpu_id: GpuId = -1,
    punctuation_prior: PunctuationPrior = 1.0,
) -> None:
    """Print each task's scores beside its trivial baselines.

    Several pipelines get their mean and standard deviation, and their trees' vote is scored too.
    """
    import spacy
    from tqdm import tqdm

    from .. import formats
    from ..formats.corpus import LAYERS, make_example
    from ..formats.output import write_text
    from ..pretrained import expand, load
    from . import report
    from .summary import summarise

    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    ignored = report.read_pairs(ignore_pairs) if ignore_pairs else None
    runs, parses = [], []
    for name in expand([pipeline]):
        nlp = load(name)
        layers = report.missing_layers(nlp) if given is None else given.replace(",", " ").split()
        layers = [layer for layer in layers if layer != "text"]
        if unknown := sorted(set(layers) - set(LAYERS)):
            raise StructError(f"--given has {unknown}. Choose from: {', '.join(LAYERS)}, or text.")
        docs = formats.read(gold, formats.ReadOptions(nlp, encoding, partial), source_format)
        examples = [make_example(nlp, doc, layers) for doc in docs]
        predicted = nlp.pipe([example.predicted for example in examples])
        progress = tqdm(examples, unit=" docs", disable=None, leave=False)
        for example, doc in zip(progress, predicted, strict=True):
            example.predicted = doc
        runs.append(report.score_pipeline(nlp, examples, layers, ignored, similarity))
        parses.append([example.predicted for example in examples])
        if not runs[-1]:
            raise StructError(
                f"Nothing to score: {', '.join(gold)} has no gold trees, arcs or relations for the "
                f"components of {name} ({', '.join(nlp.pipe_names)})."
            )
    tables = runs[0] if len(runs) == 1 else summarise(runs, parses, examples, punctuation_prior)
    print(f"{len(examples):,} documents. Gold inputs: {', '.join(layers) or 'none'}.")
    for title, rows in tables.items():
        print(f"\n{format_table(title, rows)}")
    if output:
        write_text(output, json.dumps(tables, indent=2))
