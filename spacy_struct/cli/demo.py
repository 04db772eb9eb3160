"""`spacy-struct demo`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import STANDARD_STREAM

TEXTS = {
    "en_trees": "The old lighthouse keeper watched the storm from a narrow window.",
    "en_chem_disease": (
        "Acute renal failure after treatment with gentamicin. "
        "A 64-year-old man with pneumonia was given gentamicin for ten days. "
        "He then developed renal failure and hearing loss. "
        "His hypertension was controlled with amlodipine."
    ),
    "bo_classical": "རྒྱལ་པོས་བློན་པོ་ལ་ཡི་གེ་བྱིན་ནོ།",
}


def demo(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also draw the results on this HTML page.")
    ] = None,
) -> None:
    """Run the three bundled pipelines on built-in text."""
    from ..drawing.page import draw_page
    from ..drawing.terminal import describe
    from ..formats.output import text_output, write_text
    from ..pretrained import load

    docs = []
    with text_output(STANDARD_STREAM) as screen:
        for name, text in TEXTS.items():
            docs.append(load(name)(text))
            print(f'spacy_struct.load("{name}")', text, describe(docs[-1]), sep="\n\n", file=screen)
            print(file=screen, flush=True)
    if output:
        write_text(output, draw_page(docs, "spacy-struct demo"))
        typer.echo(f"Wrote {output}", err=True)
