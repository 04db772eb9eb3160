"""The tables that `evaluate` prints: each task's scores, for the model and its baselines."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from .. import storage
from ..constituency import baselines as tree_baselines
from ..constituency.pipe import DioraPipe
from ..constituency.scorer import score_trees
from ..constituency.similarity import KS, score_phrase_similarity
from ..constituents import KIND
from ..dependency.baselines import attach_to_neighbour
from ..dependency.pipe import ArcEagerPipe
from ..dependency.scorer import score_dependencies
from ..errors import FormatError
from ..formats.source import read_lines
from ..relations.baselines import every_pair
from ..relations.entities import find_mentions
from ..relations.pipe import DhgPipe
from ..relations.scorer import score_relations
from ..tibetan.pipe import SegmenterPipe
from ..tibetan.scorer import score_segmentation
from ..tibetan.tokenizer import SyllableTokenizer
from .tables import Rows, Tables

_PRF = {"p": "P", "r": "R", "f": "F1"}
_MOST_BASELINE_LABELS = 10
"""With more, giving every pair every label scores next to nothing, and takes minutes."""
_MAKES = {
    "tags": "token.pos",
    "morphology": "token.morph",
    "parse": "token.dep",
    "mentions": "doc.ents",
}


def missing_layers(nlp: Language) -> list[str]:
    """The gold layers that the pipeline has no component for. Gold parses are never assumed."""
    metas = [nlp.get_pipe_meta(name) for name in nlp.pipe_names]
    made = {name for meta in metas for name in meta.assigns}
    keys = [nlp.get_pipe_config(name).get("spans_key") for name in nlp.pipe_names]
    if any(key and keys.count(key) > 1 for key in keys):  # one fills the group that another reads
        made.add("doc.ents")
    wanted = ["tags", "morphology"] * any(isinstance(p, ArcEagerPipe) for _, p in nlp.pipeline)
    wanted += ["mentions"] * any(isinstance(p, DhgPipe) for _, p in nlp.pipeline)
    layers = [layer for layer in wanted if _MAKES[layer] not in made]
    if any(meta.retokenizes for meta in metas):
        return [layer for layer in layers if layer == "mentions"]
    return ["words", "sentences", *layers]


def read_pairs(path: Path) -> set[tuple[str, ...]]:
    rows = {number: tuple(line.split()) for number, line in read_lines(path) if line.strip()}
    for number, row in rows.items():
        if len(row) != 3:
            raise FormatError(path, number, "expected a document id, a head id and a tail id")
    return set(rows.values())


def score_pipeline(
    nlp: Language,
    examples: list[Example],
    given: Collection[str],
    ignored: set | None,
    similarity: bool,
) -> Tables:
    tables: Tables = {}
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, DioraPipe):
            tables |= _tree_tables(examples)
            tables |= _similarity_table(examples) if similarity and pipe.has_phrase_vectors else {}
        elif isinstance(pipe, DhgPipe):
            tables |= _relation_tables(pipe, examples, ignored, "mentions" not in given)
        elif isinstance(pipe, ArcEagerPipe):
            tables |= _dependency_tables(examples)
        elif isinstance(pipe, SegmenterPipe) and "words" not in given:
            tables |= _word_table(examples)
    filled = {
        title: {name: row for name, row in rows.items() if row} for title, rows in tables.items()
    }
    return {title: rows for title, rows in filled.items() if rows}


def _pick(scores: dict[str, Any], columns: dict[str, str], prefix: str = "") -> dict[str, Any]:
    values = {title: scores[prefix + key] for key, title in columns.items()}
    return {title: value for title, value in values.items() if value is not None}


def _per_label(scores: dict[str, Any] | None) -> Rows:
    return {label: _pick(row, _PRF) for label, row in (scores or {}).items()}


def tree_row(scores: dict[str, Any]) -> dict[str, Any]:
    columns = {
        "f": "F1",
        "corpus_f": "Corpus F1",
        "f_10": "F1 <=10",
        "f_40": "F1 <=40",
        "binarised_f": "Binarised F1",
        "depth": "Depth",
    }
    return _pick(scores, columns, "tree_")


def _tree_tables(examples: list[Example]) -> Tables:
    systems = {
        "model": None,
        "right-branching": tree_baselines.right_branching,
        "right-branching, punctuation": tree_baselines.right_branching_between_punctuation,
    }
    scores = {name: score_trees(examples, baseline=baseline) for name, baseline in systems.items()}
    recall = {name: scores[name]["tree_recall_per_type"] or {} for name in systems}
    return {
        "Constituency": {name: tree_row(scores[name]) for name in systems},
        "Recall per label": {
            label: {"Spans": row["count"], **{name: recall[name][label]["r"] for name in systems}}
            for label, row in recall["model"].items()
        },
    }


def _similarity_table(examples: list[Example]) -> Tables:
    columns = {f"p@{k}": f"P@{k}" for k in KS}
    systems = {"model": "phrase_", "mean word vector": "mean_vector_"}
    kinds = {"Phrase similarity": False}
    if any(storage.has(example.reference, KIND) for example in examples):
        kinds["Base phrase similarity"] = True
    return {
        title: {name: _pick(scores, columns, prefix) for name, prefix in systems.items()}
        for title, base in kinds.items()
        for scores in [score_phrase_similarity(examples, base_only=base)]
    }


def _relation_tables(
    pipe: DhgPipe, examples: list[Example], ignored: set | None, own_mentions: bool
) -> Tables:
    pairs = partial(every_pair, allowed_types=pipe.allowed_types, spans_key=pipe.spans_key)
    systems = {
        "model": None,
        "every pair": partial(pairs, same_sentence=False),
        "same sentence": partial(pairs, same_sentence=True),
    }
    if len(pipe.labels) > _MOST_BASELINE_LABELS:
        systems = {"model": None}
    columns = {**_PRF, "intra_f": "Intra F1", "inter_f": "Inter F1"}
    score = partial(score_relations, examples, spans_key=pipe.spans_key, symmetric=pipe.symmetric)
    scores = {name: score(baseline=baseline) for name, baseline in systems.items()}
    tables = {"Relations": {name: _pick(scores[name], columns, "rel_") for name in systems}}
    variants: dict[str, dict[str, Any]] = {}
    if ignored is not None:
        variants["Relations, filtered"] = {"ignored_pairs": ignored}
    if own_mentions and any(
        m.kb_id_ for eg in examples for m in find_mentions(eg.predicted, pipe.spans_key)
    ):
        variants["Relations, by id"] = {"by_id": True}
    for title, options in variants.items():
        tables[title] = {
            name: _pick(score(baseline=baseline, **options), columns, "rel_")
            for name, baseline in systems.items()
        }
    return {**tables, "Relations per label": _per_label(scores["model"]["rel_per_type"])}


def _dependency_tables(examples: list[Example]) -> Tables:
    columns = {"uas": "UAS", "las": "LAS", "arc_p": "Arc P", "arc_r": "Arc R", "arc_f": "Arc F1"}
    scores = score_dependencies(examples)
    rows = {"model": _pick(scores, columns)}
    for name, step in (("head is the next word", 1), ("head is the previous word", -1)):
        baseline = attach_to_neighbour(examples, step)
        rows[name] = _pick(score_dependencies(examples, baseline=baseline), columns)
    return {"Dependencies": rows, "Arcs per label": _per_label(scores["arc_per_type"])}


def _word_table(examples: list[Example]) -> Tables:
    columns = {"word_p": "P", "word_r": "R", "word_f": "F1", "pos_f": "POS F1"}
    columns["features_f"] = "POS and features F1"
    systems = {"model": None, "syllables": lambda gold: SyllableTokenizer(gold.vocab)(gold.text)}
    scores = {name: score_segmentation(examples, baseline=systems[name]) for name in systems}
    return {"Words": {name: _pick(scores[name], columns) for name in systems}}
