"""`spacy-struct experiment`."""

import hashlib
import json
import sys
import time
from pathlib import Path
from statistics import mean, stdev
from typing import Annotated, Any

import typer

from ..errors import FormatError
from .options import GpuId
from .tables import format_table

_KEYS = ("config", "prefix", "score", "rows", "columns")


def experiment(
    plan: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A YAML file; see docs/training.md.")
    ],
    train: Annotated[Path, typer.Option(exists=True, help="The training corpus.")],
    dev: Annotated[Path, typer.Option(exists=True, help="The corpus to score.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the models.")],
    gpu_id: GpuId = -1,
) -> None:
    """Train variants of one config, and print each one's accuracy and time.

    Variants that are already in the output folder are not trained again.
    """
    import srsly
    from spacy.cli._util import setup_gpu

    spec = srsly.read_yaml(plan)
    if not isinstance(spec, dict) or any(key not in spec for key in _KEYS):
        raise FormatError(plan, None, f"a plan needs the keys {', '.join(_KEYS)}")
    setup_gpu(gpu_id, silent=True)
    tables: dict[str, dict[str, Any]] = {}
    for column, shared in spec["columns"].items():
        for row, own in spec["rows"].items():
            print(f"{row}, {column}", file=sys.stderr)
            settings = {
                f"{spec['prefix']}.{key}": value for key, value in {**shared, **own}.items()
            }
            settings |= spec.get("settings", {})
            settings |= {"paths.train": str(train), "paths.dev": str(dev)}
            numbers = (column not in tables and spec.get("control_seeds")) or spec.get("seeds", ())
            seeds = [{"system.seed": seed} for seed in numbers] or [{}]
            runs = [_run(spec, settings | seed, output, gpu_id) for seed in seeds]
            result = {key: mean(run[key] for run in runs) for key in runs[0]}
            if len(runs) > 1:
                result["Standard deviation"] = stdev(run[spec["score"]] for run in runs)
            tables.setdefault(column, {})[row] = result
    srsly.write_json(output / "results.json", tables)
    print("\n\n".join(format_table(title, rows) for title, rows in tables.items()))


def _run(spec: dict[str, Any], settings: dict[str, Any], output: Path, gpu_id: int) -> dict:
    import spacy
    from spacy.training.initialize import init_nlp
    from spacy.training.loop import train

    from ..formats import find_files

    config = spacy.util.load_config(spec["config"], overrides=settings)
    digest = hashlib.sha256(config.to_str().encode())
    for file in find_files([settings["paths.train"]]):
        digest.update(file.read_bytes())
    folder = output / digest.hexdigest()[:12]
    record = folder / "seconds.json"
    if not record.is_file():
        folder.mkdir(parents=True, exist_ok=True)
        start = time.perf_counter()
        train(init_nlp(config, use_gpu=gpu_id), folder, use_gpu=gpu_id, stdout=sys.stderr)
        record.write_text(json.dumps(time.perf_counter() - start))
    nlp, score = spacy.load(folder / "model-last"), spec["score"]
    filled = nlp.config.interpolate()
    dev = filled["training"]["dev_corpus"]
    spacy.util.dot_to_object(filled, dev).pop("limit", None)  # that one is for training's own log
    (corpus,) = spacy.util.resolve_dot_names(filled, [dev])
    if not spec.get("timed", True):
        return {score: nlp.evaluate(corpus(nlp))[score]}
    rounds = [nlp.evaluate(corpus(nlp)) for _ in range(3)]
    return {
        score: rounds[0][score],
        "Training seconds": json.loads(record.read_text()),
        "Words/s": max(scores["speed"] for scores in rounds),
    }
