"""Checking and unpacking the assets of a `project.yml`.

`spacy project assets` exits 0 after a failed download or a wrong checksum, and can't pin a git
folder to a commit. So folders are fetched as archives of a commit, and everything is checked here.
Each asset has a `corpus` name. An archive also has `unpack`, with its `folder`, the `files` to take
from it as glob patterns, and the `checksum` of those files.
"""

import hashlib
import zipfile
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

import srsly

from ..errors import FormatError, StructError

_DATA = "${vars.data}/"


def check_corpora(project: Path, names: list[str], data: Path) -> None:
    """Unpack what is still zipped, and stop if any file of these corpora is missing or damaged."""
    assets = srsly.read_yaml(project).get("assets", []) if project.is_file() else []
    known = sorted({asset["corpus"] for asset in assets if "corpus" in asset})
    if unknown := sorted(set(names) - set(known)):
        raise FormatError(project, None, f"it has no corpus {unknown}; it has {known}")
    problems = [
        f"{problem}\n    Source: {asset['url']}"
        for asset in assets
        if asset.get("corpus") in names and (problem := _check(asset, data))
    ]
    if problems:
        raise StructError(
            "\n  ".join(["The data is not ready.", *problems])
            + "\nFetch it with `spacy project assets`, after deleting anything damaged, or point "
            "the workflow at a copy: `spacy project run WORKFLOW . --vars.data DIR`."
        )


def folder_checksum(folder: Path, patterns: list[str]) -> str | None:
    """One MD5 over the names and contents of the matching files, or None if there are none."""
    files = {path.relative_to(folder).as_posix(): path for p in patterns for path in folder.glob(p)}
    digest = hashlib.md5(usedforsecurity=False)
    for name in sorted(files):
        digest.update(name.encode() + files[name].read_bytes())
    return digest.hexdigest() if files else None


def _check(asset: dict[str, Any], data: Path) -> str | None:
    path = data / asset["dest"].removeprefix(_DATA)
    if unpack := asset.get("unpack"):
        archive, path, expected = path, data / unpack["folder"], unpack["checksum"]
        found = folder_checksum(path, unpack["files"])
        if found is None and archive.is_file():
            try:
                _unpack(archive, path, unpack["files"])
            except zipfile.BadZipFile:
                return f"{archive} is damaged: it is not a whole zip archive."
            found = folder_checksum(path, unpack["files"])
    else:
        expected, found = asset["checksum"], None
        if path.is_file():
            found = hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
    if found is None:
        return f"{path} is missing."
    if found != expected:
        return f"{path} is damaged or incomplete: its checksum is {found}, not {expected}."
    return None


def _unpack(archive: Path, folder: Path, patterns: list[str]) -> None:
    with zipfile.ZipFile(archive) as zipped:
        for member in zipped.infolist():
            parts = PurePosixPath(member.filename).parts[1:]  # all lie in one top folder
            wanted = any(fnmatchcase("/".join(parts), pattern) for pattern in patterns)
            if wanted and not member.is_dir() and ".." not in parts:
                target = folder.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(zipped.read(member))
