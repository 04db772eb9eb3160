"""`spacy-struct fill`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from .options import Inputs, Output
from .progress import report_written


def fill(
    templates: Annotated[Path, typer.Argument(help="A YAML file; see docs/relations.md.")],
    inputs: Inputs,
    output: Output,
    count: Annotated[int, typer.Option(min=1, help="How many documents to make.")] = 500,
    lang: Annotated[str, typer.Option(help="The language whose tokenizer splits them.")] = "en",
) -> None:
    """Make training documents from templates, with the entity names of an annotated corpus."""
    from .. import formats
    from ..formats.templates import fill_templates
    from ..pretrained import BLANK, load

    nlp = load(BLANK + lang)
    corpus = formats.read(inputs, formats.ReadOptions(nlp))
    formats.write(fill_templates(templates, nlp, corpus, count), output)
    report_written(output, {"docs": count}, Counter())
