"""`spacy-struct tune`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import StructError
from .options import Encoding, SourceFormat


def tune(
    pipeline: Annotated[str, typer.Argument(help="A pipeline with dhg_relations.")],
    gold: Annotated[list[str], typer.Argument(help="Annotated files that it was not trained on.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The pipeline folder to write.")],
    apply_to: Annotated[
        str | None,
        typer.Option(help="Write this pipeline instead, such as one that was trained on dev too."),
    ] = None,
    source_format: SourceFormat = None,
    encoding: Encoding = None,
) -> None:
    """Find the relation threshold with the best F1, and store it with the model."""
    from .. import formats
    from ..formats.corpus import make_example
    from ..pretrained import load
    from ..relation import has_relations
    from ..relations.pipe import DhgPipe
    from ..relations.tuning import THRESHOLDS, tune_threshold
    from .report import missing_layers

    nlp, target = load(pipeline), load(apply_to or pipeline)
    names = [[name for name, p in own.pipeline if isinstance(p, DhgPipe)] for own in (nlp, target)]
    if any(len(own) != 1 for own in names):
        raise StructError("Tuning needs pipelines with exactly one dhg_relations component.")
    (name,), (target_name,) = names
    docs = formats.read(gold, formats.ReadOptions(nlp, encoding), source_format)
    examples = [make_example(nlp, doc, missing_layers(nlp)) for doc in docs if has_relations(doc)]
    if not examples:
        raise StructError(f"{', '.join(gold)} has no gold relations.")
    pipe, tuned = nlp.get_pipe(name), target.get_pipe(target_name)
    assert isinstance(pipe, DhgPipe) and isinstance(tuned, DhgPipe)
    pipe.threshold = THRESHOLDS[0]
    for example, doc in zip(examples, nlp.pipe([e.predicted for e in examples]), strict=True):
        example.predicted = doc
    tuned.cfg["threshold"], score = tune_threshold(examples, pipe.score)
    target.get_pipe_config(target_name)["threshold"] = None  # a configured one would overrule it
    output.mkdir(parents=True, exist_ok=True)
    target.to_disk(output)
    print(f"Wrote {output}: threshold {tuned.cfg['threshold']}, with F1 {100 * score:.1f}")
