"""`spacy-struct convert`."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ..errors import STANDARD_STREAM
from .options import Encoding, Inputs, Output, Partial, SkipInvalid, SourceFormat, TargetFormat
from .progress import report_written, with_progress


def convert(
    inputs: Inputs,
    output: Output = STANDARD_STREAM,
    source_format: SourceFormat = None,
    target_format: TargetFormat = None,
    lang: Annotated[str, typer.Option(help="The language whose tokenizer splits raw text.")] = "en",
    encoding: Encoding = None,
    partial: Partial = False,
    group: Annotated[
        int, typer.Option(min=1, help="Join this many Docs into one, as running text.")
    ] = 1,
    folds: Annotated[
        str | None,
        typer.Option(
            help="Keep some of each folder's files, by their position in name order: "
            "'0,5/10' keeps those whose position modulo 10 is 0 or 5."
        ),
    ] = None,
    min_attached: Annotated[
        float,
        typer.Option(
            min=0, max=1, help="Treat a Doc as having no arcs if a smaller share of it has heads."
        ),
    ] = 0.0,
    with_arcs: Annotated[
        bool | None,
        typer.Option(
            "--with-arcs/--without-arcs", help="Keep only the Docs with arcs, or without."
        ),
    ] = None,
    complete_tibetan: Annotated[
        bool,
        typer.Option("--complete-tibetan", help="Complete partial Tibetan trees by rule."),
    ] = False,
    only: Annotated[
        Path | None, typer.Option(help="Keep the input files that this file names, one a line.")
    ] = None,
    sentences: Annotated[
        str | None,
        typer.Option(help="Keep only the words of each distinct sentence of this length: '3-20'."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, help="Keep a shuffled sample of at most this many Docs.")
    ] = None,
    take: Annotated[
        str | None, typer.Option(help="Keep the Docs with these numbers, from 1: '401-500'.")
    ] = None,
    skip_invalid: SkipInvalid = False,
) -> None:
    """Convert between corpus formats and .spacy."""
    from .. import formats
    from ..arcs import get_arcs
    from ..formats import selection
    from ..pretrained import BLANK, load
    from ..tibetan.completion import complete_trees

    options = formats.ReadOptions(load(BLANK + lang), encoding, partial, skip_invalid=skip_invalid)
    files = formats.find_files(inputs, source_format)
    if folds:
        files = selection.select_folds(files, folds)
    if only:
        files = selection.select_listed(files, only)
    docs: Iterator = (d for path in files for d in formats.read_file(path, options, source_format))
    if take:
        first, last = selection.parse_range(take)
        docs = islice(docs, first - 1, last)
    if sentences:
        docs = selection.bare_sentences(docs, *selection.parse_range(sentences))
    if sample:
        docs = selection.sample_docs(docs, sample)
    if min_attached:
        docs = (selection.drop_sparse_arcs(doc, min_attached) for doc in docs)
    if with_arcs is not None:
        docs = (doc for doc in docs if bool(get_arcs(doc)) == with_arcs)
    if complete_tibetan:
        docs = (complete_trees(doc) for doc in docs)
    counts: Counter[str] = Counter()
    docs = with_progress(selection.join_docs(docs, group), output, Counter())
    formats.write(selection.counted(docs, counts, inputs), output, target_format)
    report_written(output, counts, options.notes)
