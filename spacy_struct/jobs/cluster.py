"""Parsing on Ray. Only the shards' places go through it: workers read and write a shared disk."""

import contextlib
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from logging import ERROR
from pathlib import Path
from typing import Any
from unittest import mock

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from .. import formats
from ..errors import StructError
from ..formats.source import is_pipe
from ..formats.writing import format_of_name, output_format
from ..pretrained import bundled_names
from .parser import Job, parser_for
from .shards import Shard, claim_folder, plan_shards, remove_unfinished, write_shard

LOCAL = "local"
_RETRIES = 5


def parse_on_ray(
    job: Job,
    files: list[Path],
    output: Path,
    target_format: str | None,
    *,
    address: str,
    processes: int | None,
    shard_size: int,
) -> Counter[str]:
    """Write a folder of shards. If `output` has a format's suffix, join them into that one file."""
    if any(map(is_pipe, [*files, output])):
        raise StructError("--ray goes from disk to disk. Give input files, and -o FOLDER or FILE.")
    joined = format_of_name(output) is not None and not output.is_dir()
    name = output_format(output, target_format or (None if joined else "jsonl"))
    folder = (output.with_name(f"{output.name}.shards") if joined else output).resolve()
    files = [path.resolve() for path in files if folder not in path.resolve().parents]
    if job.pipeline not in bundled_names() and Path(job.pipeline).is_dir():
        job = replace(job, pipeline=str(Path(job.pipeline).resolve()))
    parser, shard_format = parser_for(job), "spacy" if joined else name
    notes: Counter[str] = Counter()
    with _connected(address, processes) as ray:
        claim_folder(folder, job, files, [shard_format, shard_size])
        shards = plan_shards(parser, files, shard_size, folder, shard_format)
        with tqdm(unit=" docs", disable=None, leave=False) as progress:
            for own in _run(ray, job, _missing(shards, notes)):
                notes.update({**own, "shards written": 1})
                progress.update(own["docs"])
    remove_unfinished(folder)
    if joined:
        formats.write(_read_shards(parser.nlp, folder), output, name)
        shutil.rmtree(folder)
    return notes


def _missing(shards: Iterable[Shard], notes: Counter[str]) -> Iterator[Shard]:
    for shard in shards:
        if shard.output.exists():
            notes["shards kept from an earlier run"] += 1
        else:
            yield shard


def _read_shards(nlp: Language, folder: Path) -> Iterator[Doc]:
    for path in sorted(folder.glob("part-*"), key=lambda path: (len(path.name), path.name)):
        with nlp.memory_zone():
            yield from formats.read_file(path, formats.ReadOptions(nlp))


@contextlib.contextmanager
def _connected(address: str, processes: int | None) -> Iterator[Any]:
    if address == LOCAL:  # Ray reads these as it is imported
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # loopback only, on any system
    import ray

    try:
        if address == LOCAL:
            # Ray starts its dashboard's process even when told not to. We have no use for it, and
            # it asks cloud metadata services where it is, though usage reporting is off.
            with mock.patch("ray._private.node.Node.start_api_server"):
                ray.init(LOCAL, num_cpus=processes, include_dashboard=False, logging_level=ERROR)
        else:
            ray.init(address, logging_level=ERROR)
    except (ConnectionError, ValueError) as error:
        raise StructError(f"Can't reach Ray at '{address}': {error}") from None
    try:
        yield ray
    finally:
        ray.shutdown()


def _run(ray: Any, job: Job, shards: Iterable[Shard]) -> Iterator[Counter[str]]:
    """Ray runs a task again if its worker dies. A few more wait than there are cores."""
    task = ray.remote(num_cpus=1, max_retries=_RETRIES)(_attempt)
    pending: list = []

    def finish_one() -> Counter[str]:
        (done,), pending[:] = ray.wait(pending)
        try:
            result = ray.get(done)
        except ray.exceptions.RayError as error:
            raise StructError(f"A shard failed. Run the command again to go on.\n{error}") from None
        if isinstance(result, Exception):
            raise result
        return result

    for shard in shards:
        pending.append(task.remote(job, shard))
        while len(pending) > 2 * max(1, ray.cluster_resources().get("CPU", 0)):
            yield finish_one()
    while pending:
        yield finish_one()


def _attempt(job: Job, shard: Shard) -> Counter[str] | Exception:
    """Ray would wrap a raised error in its traceback."""
    try:
        return write_shard(job, shard)
    except (StructError, OSError) as error:
        return error
