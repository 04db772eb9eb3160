"""`spacy-struct experiment`."""

import hashlib
import json
import sys
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import FormatError

_KEYS = ("config", "prefix", "score", "rows", "columns")


def experiment(
    plan: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A YAML file; see docs/training.md.")
    ],
    train: Annotated[Path, typer.Option(exists=True, help="The training corpus.")],
    dev: Annotated[Path, typer.Option(exists=True, help="The corpus to score.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the models.")],
    gpu_id: Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")] = -1,
) -> None:
    """Train variants of one config, and print each one's accuracy and time.

    Variants that are already in the output folder are not trained again.
    """
    import srsly
    from spacy.cli._util import setup_gpu

    from .report import format_table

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
            settings |= {"paths.train": str(train), "paths.dev": str(dev)}
            result = _run(Path(spec["config"]), settings, spec["score"], output, gpu_id)
            tables.setdefault(column, {})[row] = result
    srsly.write_json(output / "results.json", tables)
    print("\n\n".join(format_table(title, rows) for title, rows in tables.items()))


def _run(path: Path, settings: dict[str, Any], score: str, output: Path, gpu_id: int) -> dict:
    import spacy
    from spacy.training.initialize import init_nlp
    from spacy.training.loop import train

    from ..formats import find_files

    config = spacy.util.load_config(path, overrides=settings)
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
    nlp = spacy.load(folder / "model-last")
    filled = nlp.config.interpolate()
    (corpus,) = spacy.util.resolve_dot_names(filled, [filled["training"]["dev_corpus"]])
    rounds = [nlp.evaluate(corpus(nlp)) for _ in range(3)]
    return {
        score: rounds[0][score],
        "Training seconds": json.loads(record.read_text()),
        "Words/s": max(scores["speed"] for scores in rounds),
    }
