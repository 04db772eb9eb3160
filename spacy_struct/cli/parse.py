"""`spacy-struct parse`."""

import re
from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ..errors import STANDARD_STREAM, StructError, require_extra
from .options import (
    Encoding,
    GpuId,
    Inputs,
    Output,
    Partial,
    Pipeline,
    SkipInvalid,
    SourceFormat,
    TargetFormat,
)
from .progress import report_written, with_progress

_ADDRESS = re.compile(r"auto|local|\w+://.+|[\w.:\[\]-]+:\d+")


class ParseCommand(TyperCommand):
    """Lets `--ray` stand without its address, which Typer has no option for."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        bare = (
            arg == "--ray" and not _ADDRESS.fullmatch(following)
            for arg, following in zip(args, [*args[1:], ""], strict=False)
        )
        filled = ["--ray=local" if own else arg for arg, own in zip(args, bare, strict=True)]
        return super().parse_args(ctx, filled)


def parse(
    pipeline: Pipeline,
    inputs: Inputs,
    output: Output = STANDARD_STREAM,
    target_format: TargetFormat = None,
    source_format: SourceFormat = None,
    encoding: Encoding = None,
    partial: Partial = False,
    skip_invalid: SkipInvalid = False,
    n_process: Annotated[
        int | None, typer.Option(min=1, help="By default 1, or with --ray one for each core.")
    ] = None,
    ray: Annotated[
        str | None,
        typer.Option(
            metavar="[ADDRESS]",
            help="Run on Ray, in shards that a rerun keeps. With no address, start a local one.",
        ),
    ] = None,
    shard_size: Annotated[
        int, typer.Option(min=1, help="With --ray: the least number of documents in a shard.")
    ] = 1000,
    batch_size: Annotated[int, typer.Option(min=1, help="The most documents in a batch.")] = 200,
    gpu_id: GpuId = -1,
) -> None:
    """Annotate files with a pipeline, using any words and mentions that they give."""
    if gpu_id >= 0 and (ray or (n_process or 1) > 1):
        raise StructError("--gpu-id works in one process, without --ray or --n-process.")
    if ray:
        require_extra("ray", "ray", "--ray")

    from .. import formats
    from ..formats.writing import output_format
    from ..jobs.cluster import parse_on_ray
    from ..jobs.local import parse_files
    from ..jobs.parser import Job

    files = formats.find_files(inputs, source_format)
    job = Job(pipeline, source_format, encoding, partial, skip_invalid, batch_size, gpu_id)
    notes: Counter[str] = Counter()
    if ray:
        settings: dict[str, Any] = {"processes": n_process, "shard_size": shard_size}
        notes = parse_on_ray(job, files, output, target_format, address=ray, **settings)
    else:
        name = output_format(output, target_format)
        docs = parse_files(job, files, n_process or 1, notes)
        formats.write(with_progress(docs, output, notes), output, name)
    report_written(output, {"docs": notes.pop("docs", 0)}, notes)
