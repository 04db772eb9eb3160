"""`spacy-struct convert`."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ..errors import StructError
from .options import Encoding, Partial, SourceFormat


def convert(
    inputs: Annotated[list[str], typer.Argument(help="Files, folders or glob patterns.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    source_format: SourceFormat = None,
    target_format: Annotated[
        str | None, typer.Option("--to", help="spacy or conllu. Taken from the output's name.")
    ] = None,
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
) -> None:
    """Convert between corpus formats and .spacy."""
    import spacy
    from tqdm import tqdm

    from .. import formats
    from ..arcs import get_arcs
    from ..formats import selection
    from ..tibetan.completion import complete_trees

    try:
        options = formats.ReadOptions(spacy.blank(lang), encoding, partial)
    except ImportError as error:
        raise StructError(f"spaCy can't load the language '{lang}': {error}") from None
    files = formats.find_files(inputs, source_format)
    if folds:
        files = selection.select_folds(files, folds)
    if only:
        files = selection.select_listed(files, only)
    docs: Iterator = (d for path in files for d in formats.read_file(path, options, source_format))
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
    progress = tqdm(selection.join_docs(docs, group), unit=" docs", disable=None, leave=False)
    formats.write(selection.counted(progress, counts, inputs), output, target_format)
    summary = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    print(f"Wrote {output}: {summary}", file=sys.stderr)
    for note, count in sorted((+options.notes).items()):
        print(f"  {count:,} {note}", file=sys.stderr)
