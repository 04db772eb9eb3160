"""Frozen, context-free word vectors, as Thinc layers from Docs to (tokens, width) arrays."""

import functools
import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model, to_numpy
from tokenizers import Tokenizer

from ..errors import StructError, require_extra
from .batching import split_by_lengths
from .lexicon import CACHED_WORDS, frequent, normal_form
from .settings import Size, checked

Lookup = Callable[[Model, list[str], Doc], np.ndarray]
_CONTEXT_WORDS = 2000
_CONTEXT_OFFSETS = (-2, -1, 1, 2)


@checked
def build_word_piece_vectors_v1(name: str, width: Size = 256) -> Model:
    """The mean of a word's rows in a Hugging Face model's embedding table.

    The table is centred, cut to its `width` main axes and saved with the pipeline, so the model
    is needed only to start training.
    """
    return _layer("word_piece_vectors", _look_up_pieces, _init_pieces, source=name, width=width)


@checked
def build_word_vectors_v1(source: str = "counts", width: Size = 256) -> Model:
    """Vectors from `"counts"` in the training text, from `"spacy"`, or from a Hugging Face model.

    A model's table is stored at one byte a value, and a word's last piece, which holds its
    inflection, weighs more than the others.
    """
    if source == "counts":
        return build_count_vectors_v1(width)
    if source == "spacy":
        return build_spacy_vectors_v1()
    return _layer("byte_piece_vectors", _look_up_bytes, _init_bytes, source=source, width=width)


def build_spacy_vectors_v1() -> Model:
    """The pipeline's own static vectors, centred. A word without one tries its lower case."""
    return _layer("spacy_vectors", _look_up_spacy, _init_spacy)


@checked
def build_count_vectors_v1(width: Size = 64, min_count: Size = 2) -> Model:
    """Vectors from the training text alone: the main axes of each word's neighbours (PPMI)."""
    return _layer("count_vectors", _look_up_counts, _init_counts, width=width, min_count=min_count)


def _layer(name: str, look_up: Lookup, init: Callable, **attrs: Any) -> Model:
    forward = functools.partial(_forward, look_up)
    return Model(name, forward, init=init, attrs={"context_free": True, **attrs})


def _forward(look_up: Lookup, model: Model, docs: Sequence[Doc], is_train: bool) -> tuple:
    keys, inverse = np.unique(
        np.concatenate([doc.to_array("ORTH") for doc in docs]), return_inverse=True
    )
    strings = docs[0].vocab.strings
    vectors = look_up(model, [strings[key] for key in keys.tolist()], docs[0])
    # Every word gets the length that a vector of unit-variance values would have.
    size = np.sqrt((vectors**2).mean(axis=1, keepdims=True))
    vectors = (vectors / np.maximum(size, 1e-8)).astype(np.float32)
    parts = split_by_lengths(vectors[inverse], [len(doc) for doc in docs])
    return [model.ops.xp.asarray(part) for part in parts], lambda gradients: []


def _init_pieces(model: Model, X: Any = None, Y: Any = None) -> None:
    require_extra("transformers", "transformers", "Reading an embedding table")
    from transformers import AutoModel, AutoTokenizer, logging

    source, verbosity = model.attrs["source"], logging.get_verbosity()
    logging.set_verbosity_error()  # or it lists each weight of the model's unused heads
    try:
        with torch.random.fork_rng(devices=[]):
            table = AutoModel.from_pretrained(source).get_input_embeddings().weight.detach().float()
    finally:
        logging.set_verbosity(verbosity)
    table = table - table.mean(dim=0)
    if model.attrs["width"] < table.shape[1]:
        _, axes = torch.linalg.eigh(table.T @ table)
        table = table @ axes[:, -model.attrs["width"] :]
    model.attrs["table"] = table.half().numpy()
    model.attrs["tokenizer"] = AutoTokenizer.from_pretrained(source).backend_tokenizer.to_str()


@functools.lru_cache(maxsize=4)
def _tokenizer(definition: str) -> Any:
    settings = {**json.loads(definition), "padding": None, "truncation": None}
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    # From tokenizers 1.0, only a compiled tokenizer can encode.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


@functools.lru_cache(maxsize=CACHED_WORDS)
def _pieces(tokenizer: Any, word: str) -> list[int]:
    # The space makes byte-level tokenizers choose word-initial pieces.
    return list(tokenizer.encode(" " + word, add_special_tokens=False).ids)


def _look_up_pieces(model: Model, words: list[str], doc: Doc, last_share: float = 0) -> np.ndarray:
    tokenizer = _tokenizer(model.attrs["tokenizer"])
    pieces = [_pieces(tokenizer, word) for word in words]
    ids, counts = [i for word in pieces for i in word], np.array([len(word) for word in pieces])
    weights = np.ones(len(ids), dtype=np.float32)
    weights[np.cumsum(counts)[counts > 0] - 1] += counts[counts > 0] * last_share / (1 - last_share)
    if "scales" in model.attrs:
        weights *= model.attrs["scales"][ids]
    rows = torch.from_numpy(model.attrs["table"][ids]).float() * torch.from_numpy(weights)[:, None]
    owners = torch.from_numpy(np.repeat(np.arange(len(words)), counts.astype(np.int64)))
    return rows.new_zeros(len(words), rows.shape[1]).index_add_(0, owners, rows).numpy()


def _init_bytes(model: Model, X: Any = None, Y: Any = None) -> None:
    _init_pieces(model)
    table = model.attrs["table"].astype(np.float32)
    scales = np.abs(table).max(axis=1).clip(min=1e-8) / 127
    model.attrs.update(table=(table / scales[:, None]).round().astype(np.int8), scales=scales)


_look_up_bytes = functools.partial(_look_up_pieces, last_share=0.3)


def _init_spacy(model: Model, X: Sequence[Doc], Y: Any = None) -> None:
    vectors = X[0].vocab.vectors
    if not vectors.size:
        raise StructError(
            "spacy_struct.SpacyVectors.v1 needs static vectors: set `vectors` under [initialize] "
            "to a pipeline that has them, or make one with `spacy init vectors`."
        )
    model.attrs["mean"] = to_numpy(vectors.data.mean(axis=0))


def _look_up_spacy(model: Model, words: list[str], doc: Doc) -> np.ndarray:
    vocab, mean = doc.vocab, model.attrs["mean"]
    if vocab.vectors_length != len(mean):
        raise StructError(
            f"This model was trained with static vectors of width {len(mean)}, and the pipeline's "
            f"have width {vocab.vectors_length}. Give the pipeline the same vectors."
        )
    vectors = np.zeros((len(words), len(mean)), dtype=np.float32)
    for row, word in enumerate(words):
        for form in (word, word.lower()):
            if vocab.has_vector(form):
                vectors[row] = to_numpy(vocab.get_vector(form)) - mean
                break
    return vectors


def _ending(form: str) -> str:
    """The class that stands in for a rare word. The space keeps it apart from real forms."""
    return " " + form[-2:]


def _init_counts(model: Model, X: Sequence[Doc], Y: Any = None) -> None:
    fold = functools.cache(normal_form)
    forms = [fold(token.text) for doc in X for token in doc if not token.is_space]
    known = set(frequent(forms, model.attrs["min_count"]))
    forms = [form if form in known else _ending(form) for form in forms]
    index = {form: row for row, form in enumerate(frequent(forms), start=1)}
    text = torch.tensor([index[form] for form in forms])
    pairs = []
    for slot, offset in enumerate(_CONTEXT_OFFSETS):
        neighbours = text.roll(-offset)
        pair = torch.stack([text, slot * _CONTEXT_WORDS + neighbours])
        pairs.append(pair[:, neighbours < _CONTEXT_WORDS])
    (words, contexts), counts = torch.cat(pairs, dim=1).unique(dim=1, return_counts=True)
    smoothed = torch.bincount(contexts, counts) ** 0.75
    expected = torch.bincount(words, counts)[words] * smoothed[contexts] / smoothed.sum()
    matrix = torch.sparse_coo_tensor(
        torch.stack([words, contexts]),
        (counts / expected).log().clamp(min=0).float(),
        (len(index) + 1, len(_CONTEXT_OFFSETS) * _CONTEXT_WORDS),
        check_invariants=False,
    )
    rank = min(model.attrs["width"], len(index))
    left, strengths, _ = torch.svd_lowrank(matrix, q=rank, niter=4)
    table = torch.zeros(len(index) + 1, model.attrs["width"])
    table[1:, :rank] = torch.nn.functional.normalize(left[1:] * strengths.sqrt())
    table[1:] -= table[1:].mean(dim=0)
    model.attrs.update(table=table.half().numpy(), index=index)


def _look_up_counts(model: Model, words: list[str], doc: Doc) -> np.ndarray:
    index = model.attrs["index"]
    rows = [index.get(form) or index.get(_ending(form), 0) for form in map(normal_form, words)]
    return model.attrs["table"][rows].astype(np.float32)
