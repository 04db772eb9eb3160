"""`spacy-struct bundle`."""

from pathlib import Path
from typing import Annotated

import typer


def bundle(
    pipeline: Annotated[str, typer.Argument(help="A trained pipeline.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    meta: Annotated[
        Path | None,
        typer.Option(exists=True, help="A JSON file of meta entries, such as name and licence."),
    ] = None,
) -> None:
    """Copy a pipeline for shipping: float16 weights, and no strings or paths from training."""
    import srsly

    from ..pretrained import load, slim_copy

    nlp = slim_copy(load(pipeline))
    nlp.meta.update(srsly.read_json(meta) if meta else {})
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    size = sum(path.stat().st_size for path in output.rglob("*") if path.is_file())
    print(f"Wrote {output}: {size / 1e6:.1f} MB")
