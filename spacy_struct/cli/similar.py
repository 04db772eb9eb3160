"""`spacy-struct similar`."""

import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import StructError
from .options import Encoding, Pipeline, SourceFormat


def similar(
    pipeline: Pipeline,
    corpus: Annotated[str, typer.Argument(help="A file, a folder, a glob pattern or an index.")],
    query: Annotated[str, typer.Argument(help="A sentence with a \\[phrase] in square brackets.")],
    count: Annotated[int, typer.Option("-k", "--count", min=1, help="How many to list.")] = 10,
    index: Annotated[
        Path | None, typer.Option(help="The folder for the index. By default, one in your cache.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
    source_format: SourceFormat = None,
    encoding: Encoding = None,
) -> None:
    """List the phrases of a corpus that are nearest to yours.

    The first run builds an index, and later runs use it until the corpus or the model changes.
    """
    from ..constituency.index_store import META
    from ..constituency.marked import marked_phrase
    from ..constituency.search import PhraseIndex
    from ..pretrained import load

    nlp = load(pipeline)
    marked_phrase(nlp.make_doc, query)  # a mistake in it should not wait for the index
    if Path(corpus, META).is_file():
        phrases = PhraseIndex(nlp, corpus)
    else:
        folder = index or _cache_folder(pipeline, corpus)
        phrases = _open_or_build(nlp, corpus, folder, source_format, encoding)
    for match in phrases.search(query, count):
        if as_json:
            print(json.dumps({"text": match.text, **match._asdict()}, ensure_ascii=False))
        else:
            print(f"{match.score:.3f}  {' '.join(str(match).split())}")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def _cache_folder(pipeline: str, corpus: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "spacy-struct" / f"phrases-{_digest([pipeline, os.path.abspath(corpus)])}"


def _open_or_build(
    nlp: Any, corpus: str, folder: Path, source_format: str | None, encoding: str | None
) -> Any:
    from tqdm import tqdm

    from .. import formats
    from ..constituency.search import PhraseIndex

    files = formats.find_files([corpus], source_format)
    states = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    source = _digest([states, source_format, encoding])
    try:
        if (saved := PhraseIndex(nlp, folder)).source == source:
            return saved
    except StructError:
        pass  # there is none, or it is another model's or damaged
    docs = formats.read(files, formats.ReadOptions(nlp, encoding), source_format)
    progress = tqdm(docs, unit=" docs", disable=None, leave=False)
    built = PhraseIndex.build(nlp, progress, folder, source=source)
    print(f"Indexed {len(built):,} phrases in {folder}", file=sys.stderr)
    return built
