"""`spacy-struct ensemble`."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from ..errors import StructError

_THREAD_SETTINGS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def ensemble(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A training config.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Gets a folder for each seed.")],
    models: Annotated[int, typer.Option(min=1, help="Train with the seeds 1 to this.")] = 3,
    jobs: Annotated[int, typer.Option(min=1, help="How many to train at once.")] = 2,
) -> None:
    """Train one config with several seeds, a thread each. Other options go to `spacy train`."""

    def train(seed: int) -> None:
        folder = output / str(seed)
        folder.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "spacy", "train", str(config), "-o", str(folder)]
        log = folder / "train.log"
        with log.open("wb") as stream:
            status = subprocess.run(
                [*command, "--system.seed", str(seed), *context.args],
                env=os.environ | dict.fromkeys(_THREAD_SETTINGS, "1"),
                stdout=stream,
                stderr=subprocess.STDOUT,
            ).returncode
        if status:
            ending = "\n".join(log.read_text("utf-8", "replace").strip().splitlines()[-5:])
            raise StructError(f"Training with the seed {seed} failed. {log} ends:\n{ending}")
        print(f"Trained {folder}", file=sys.stderr)

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(train, range(1, models + 1)))
