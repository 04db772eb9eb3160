"""`spacy-struct view`."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ..errors import StructError
from .options import Encoding, Inputs, Partial, Pipeline, SkipInvalid, SourceFormat
from .progress import report_written, with_progress


def view(
    pipeline: Pipeline,
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML page to write.")],
    limit: Annotated[int, typer.Option(min=1, help="The most documents to draw.")] = 100,
    source_format: SourceFormat = None,
    encoding: Encoding = None,
    partial: Partial = False,
    skip_invalid: SkipInvalid = False,
) -> None:
    """Draw trees, arcs and relations on one self-contained page.

    With the pipeline blank:en, it draws the annotations that the files already have.
    """
    from .. import formats
    from ..drawing.page import draw_page
    from ..formats.output import write_text
    from ..jobs.parser import Job, Parser, batches_of

    files = formats.find_files(inputs, source_format)
    parser = Parser(Job(pipeline, source_format, encoding, partial, skip_invalid))
    records = (record for path in files for record in parser.records(path))
    docs = parser.annotate(batches_of(islice(records, limit), parser.job.batch_size))
    counts: Counter[str] = Counter()
    page = draw_page(with_progress(islice(docs, limit), output, counts), ", ".join(inputs))
    if not counts:
        raise StructError(f"Found no documents in {', '.join(inputs)}.")
    write_text(output, page)
    report_written(output, counts, parser.take_notes())
    if next(docs, None) is not None or next(records, None):
        typer.echo(f"Only the first {limit:,} documents are drawn. See --limit.", err=True)
