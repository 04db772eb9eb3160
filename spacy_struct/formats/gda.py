"""The GDA corpus: a folder of `abstracts.txt`, `anns.txt` and `labels.csv`."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import FormatError
from .pubtator import Abstract, build
from .records import Record
from .source import ReadOptions, read_lines

_NAMES = ("abstracts.txt", "anns.txt", "labels.csv")
LABEL = "GDA"


def files_in(folder: Path) -> list[Path]:
    found = {path.name.lower().removesuffix(".gz"): path for path in folder.iterdir()}
    return [found[name] for name in _NAMES if name in found]


def abstracts_of(path: Path) -> Path | None:
    """The `abstracts.txt` that stands for its folder, if this is one of a GDA folder's files."""
    if path.name.lower().removesuffix(".gz") in _NAMES and len(files := files_in(path.parent)) == 3:
        return files[0]
    return None


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    files = files_in(path.parent)
    if len(files) < len(_NAMES):
        raise FormatError(path, None, f"a GDA folder needs all of {', '.join(_NAMES)}")
    texts, mentions, labels = files
    abstracts = _abstracts(texts, options)
    for file, separator in ((mentions, "\t"), (labels, ",")):
        for number, line in read_lines(file, options.encoding):
            columns = [column.strip() for column in line.split(separator)]
            if not line.strip() or columns[0].lower() == "pmid":
                continue
            if columns[0] not in abstracts:
                raise FormatError(file, number, f"{texts.name} has no abstract '{columns[0][:40]}'")
            if file == mentions:
                abstracts[columns[0]].rows.append((number, columns))
            elif len(columns) != 4 or not all(columns) or columns[3] not in ("0", "1"):
                raise FormatError(file, number, "expected pmid,geneId,diseaseId and 0 or 1")
            elif columns[3] == "1":
                abstracts[columns[0]].links[LABEL, columns[1], columns[2]] = 1.0
    for abstract in abstracts.values():
        yield Record(_build, mentions, None, len(abstract.body), data=abstract)


def _build(record: Record, options: ReadOptions) -> Iterator[Doc]:
    yield build(record.data, record.path, options)


def _abstracts(path: Path, options: ReadOptions) -> dict[str, Abstract]:
    records: dict[str, list[str]] = {}
    lines: list[str] | None = None
    for number, line in read_lines(path, options.encoding):
        if re.fullmatch(r"\s*\d+\s*", line) and lines != []:
            lines = records.setdefault(line.strip(), [])
        elif line.strip():
            if lines is None or len(lines) == 2:
                raise FormatError(
                    path, number, "expected a line with a PubMed id, then a title and an abstract"
                )
            lines.append(line)
    return {
        name: Abstract(name, "".join(own[:1]), "".join(own[1:]).rstrip())
        for name, own in records.items()
    }
