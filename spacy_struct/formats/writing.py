"""Choosing a writer, and running it so that a failure leaves earlier output as it was."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from .. import arcs, constituents, storage
from ..errors import STANDARD_STREAM, StructError, warn
from ..relation import get_relations
from .catalogue import FORMATS
from .output import atomic_path
from .source import is_pipe, suffix_of

WRITABLE = [name for name, format_ in FORMATS.items() if format_.write]
_HAS: dict[str, Callable[[Doc], object]] = {
    "trees": lambda doc: storage.has(doc, constituents.KIND),
    "arcs": arcs.get_arcs,
    "mentions": lambda doc: any(map(len, doc.spans.values())) or doc.ents,
    "relations": get_relations,
}


def format_of_name(path: Path) -> str | None:
    suffix = suffix_of(path)
    return next((n for n in WRITABLE if suffix in FORMATS[n].suffixes and suffix != ".txt"), None)


def output_format(path: Path, name: str | None = None) -> str:
    """The format that is named, or else that of the path's suffix. Standard output gets jsonl."""
    name = name or ("jsonl" if is_pipe(path) else format_of_name(path))
    if name is None or name not in WRITABLE:
        target = "standard output" if path == STANDARD_STREAM else path
        raise StructError(f"Can't write {target} in that format. Give --to: {', '.join(WRITABLE)}.")
    if name == "brat" and (is_pipe(path) or suffix_of(path) == ".ann"):
        raise StructError("brat has two files for each document. Give --to brat -o FOLDER.")
    return name


def write(docs: Iterable[Doc], path: Path, name: str | None = None) -> None:
    """Write the Docs. If that fails, an earlier file at `path` is left as it was."""
    name = output_format(path, name)
    writer = FORMATS[name].write
    assert writer is not None
    with atomic_path(path, folder=name == "brat") as temporary:
        writer(_warn_of_losses(docs, name), temporary)


def _warn_of_losses(docs: Iterable[Doc], name: str) -> Iterator[Doc]:
    unseen = list(FORMATS[name].lacks)
    for doc in docs:
        for layer in [layer for layer in unseen if _HAS[layer](doc)]:
            warn(f"The format {name} has no place for {layer}; left out. jsonl keeps everything.")
            unseen.remove(layer)
        yield doc
