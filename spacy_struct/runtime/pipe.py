"""The base of every component: training, the check for weights, saving and loading."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import srsly
from safetensors import SafetensorError
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import load_config, registry
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import NotTrainedError, StructError
from ..extensions import register_extensions
from .bridge import Batch, get_shim
from .hardware import make_forking_safe

FORMAT_VERSION = 1
BUNDLED_FOLDER = Path(__file__).parent.parent / "pretrained"


class TorchPipe(TrainablePipe):
    """A component over a model from `bridge.wrap_module`.

    Subclasses write `initialize`, `training_batch`, `predict` and `set_annotations`. What they
    learn from the data besides weights, such as labels, goes into `cfg` and is saved with them.
    """

    bundled: ClassVar[tuple[str, str, Callable[[], Model]] | None] = None
    """The bundled pipeline and component with weights for the default model, and its builder."""

    def __init__(self, vocab: Vocab, model: Model, name: str, scorer: Callable | None) -> None:
        self.vocab = vocab
        self.model = self._configured = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {}
        self._configured_settings = _settings(model)
        self.reset()
        register_extensions()
        make_forking_safe()
        if self._bundled_folder():
            self.use_bundled_weights()

    def _bundled_folder(self) -> Path | None:
        if self.bundled is None:
            return None
        pipeline, component, build_default = self.bundled
        folder = BUNDLED_FOLDER / pipeline / component
        fits = _settings(build_default()) == self._configured_settings
        return folder if fits and folder.is_dir() else None

    def use_bundled_weights(self) -> None:
        """The bundled model may have another architecture than the default. It then takes the
        configured model's place, and its config is saved with its weights."""
        folder = self._bundled_folder()
        if folder is None:
            raise StructError(
                f"Bundled weights fit only the default model settings of '{self.name}'."
            )
        config = load_config(folder.parent / "config.cfg", interpolate=True)
        model_config = config["components"][folder.name]["model"]
        differs = _settings(_resolve(model_config)) != self._configured_settings
        self._load(partial(_read_part, folder), str(folder), model_config if differs else None)

    def use_configured_model(self) -> None:
        self.model = self._configured

    def reset(self, **learned: Any) -> None:
        """Start over from the given `cfg` entries."""
        self.cfg = {"format_version": FORMAT_VERSION, "trained": False, "labels": [], **learned}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> Any:
        return list(self.labels)

    def training_batch(self, examples: Sequence[Example]) -> Batch:
        raise NotImplementedError

    def read_examples(self, get_examples: Callable[[], Iterable[Example]]) -> list[Example]:
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        return list(get_examples())

    def require_weights(self) -> None:
        if not self.cfg["trained"]:
            raise NotTrainedError(
                f"The component '{self.name}' has no trained weights. Train it with "
                "`spacy project run` or `spacy train` (see docs/training.md), or with "
                "nlp.initialize(get_examples) and nlp.update(examples), or load a trained pipeline."
            )

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        if get_shim(self.model).module is None:
            raise NotTrainedError(
                f"The component '{self.name}' has no weights to update. "
                "Call nlp.initialize(get_examples) first."
            )
        if not any(has_words(example.predicted) for example in examples):
            return losses
        set_dropout_rate(self.model, drop)
        loss, backprop = self.model.begin_update(self.training_batch(examples))
        backprop(1.0)
        self.cfg["trained"] = True
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def _parts(self) -> dict[str, bytes]:
        return {"cfg": srsly.json_dumps(self.cfg).encode(), "model": self.model.to_bytes()}

    def _load(self, read: Callable[[str], bytes], source: str, model: dict | None = None) -> None:
        try:
            cfg = srsly.json_loads(read("cfg"))
            check_version(cfg["format_version"], source)
            self.reset()
            if model is not None:
                cfg["model"] = model
            self.model = _resolve(cfg["model"]) if "model" in cfg else self._configured
            self.model.from_bytes(read("model"))
        except StructError:
            raise
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise StructError(
                f"Can't load '{self.name}' from {source}: it is damaged, or was saved with other "
                f"model settings ({error})."
            ) from error
        self.reset(**cfg)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._parts())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "TorchPipe":
        self._load(lambda part: srsly.msgpack_loads(bytes_data)[part], "the byte string")
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for part, data in self._parts().items():
            Path(path, part).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "TorchPipe":
        self._load(partial(_read_part, Path(path)), str(path))
        return self


def check_version(version: int, source: Path | str, newest: int = FORMAT_VERSION) -> None:
    if version > newest:
        raise StructError(
            f"{source} is saved in format {version}, and this release reads up to format "
            f"{newest}. Upgrade spacy-struct."
        )


def _read_part(folder: Path, part: str) -> bytes:
    return (folder / part).read_bytes()


def _resolve(model_config: dict) -> Model:
    return registry.resolve({"model": model_config})["model"]


def _settings(model: Model) -> list:
    """All that a model was built with, for comparison. Only for a model that has no weights yet."""
    return [get_shim(model).settings, *((node.name, dict(node.attrs)) for node in model.walk())]


def has_words(doc: Doc) -> bool:
    return any(not token.is_space for token in doc)
