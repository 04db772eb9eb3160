"""The component factories.

spaCy imports this module in every program, so it loads no model code and registers no extension.
"""

from collections.abc import Callable
from typing import Literal

from spacy.language import Language
from spacy.pipeline import Pipe, TrainablePipe
from thinc.api import Model

from .runtime.settings import Share, Size, Weight, checked


@Language.factory(
    "diora_constituency",
    assigns=["doc._.tree", "token.is_sent_start"],
    default_config={
        "model": {
            "@architectures": "spacy_struct.DIORA.v1",
            "vectors": {"@architectures": "spacy_struct.CountVectors.v1"},
        },
        "decode": "inside",
        "attach_trailing_punctuation": True,
        "punctuation_penalty": 10.0,
        "max_length": 100,
        "max_train_length": 20,
        "use_chart": False,
        "threshold": 0.0,
        "constraints": [],
        "label_examples": None,
        "scorer": {"@scorers": "spacy_struct.tree_scorer.v1"},
    },
    default_score_weights={"tree_f": 1.0, "tree_corpus_f": 0.0, "tree_recall_per_type": None},
)
@checked
def make_diora_constituency(
    nlp: Language,
    name: str,
    model: Model,
    decode: Literal["inside", "inside_outside"],
    attach_trailing_punctuation: bool,
    punctuation_penalty: Weight,
    max_length: Size,
    max_train_length: Size,
    scorer: Callable | None,
    use_chart: bool = False,
    threshold: Share = 0.0,
    constraints: list[str] | None = None,
    label_examples: dict[str, list[str]] | None = None,
) -> TrainablePipe:
    from .constituency.pipe import DioraPipe

    pipe = DioraPipe(
        nlp.vocab,
        model,
        name,
        decode=decode,
        attach_trailing_punctuation=attach_trailing_punctuation,
        punctuation_penalty=punctuation_penalty,
        max_length=max_length,
        max_train_length=max_train_length,
        scorer=scorer,
        use_chart=use_chart,
        threshold=threshold,
        constraints=constraints or [],
    )
    pipe.set_label_examples(label_examples, nlp.make_doc)
    return pipe


@Language.factory(
    "dhg_relations",
    assigns=["doc._.relations", "token.is_sent_start"],
    default_config={
        "model": {"@architectures": "spacy_struct.DHG.v1"},
        "spans_key": "mentions",
        "threshold": None,
        "symmetric": [],
        "allowed_types": None,
        "scorer": {"@scorers": "spacy_struct.relation_scorer.v1"},
    },
    default_score_weights={"rel_f": 1.0, "rel_p": 0.0, "rel_r": 0.0, "rel_per_type": None},
)
@checked
def make_dhg_relations(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    threshold: Share | None,
    allowed_types: dict[str, list[list[str]]] | None,
    scorer: Callable | None,
    symmetric: list[str] | None = None,
) -> TrainablePipe:
    from .relations.pipe import DhgPipe

    return DhgPipe(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        threshold=threshold,
        allowed_types=allowed_types,
        scorer=scorer,
        symmetric=symmetric or [],
    )


@Language.factory("mention_linker", assigns=["doc.spans"], default_config={"spans_key": "mentions"})
@checked
def make_mention_linker(nlp: Language, name: str, spans_key: str) -> Pipe:
    from .relations.linker import MentionLinker

    return MentionLinker(name, spans_key=spans_key)


@Language.factory(
    "tibetan_arc_eager",
    assigns=["token.head", "token.dep", "token.is_sent_start", "doc.sents", "doc._.dep_tree"],
    default_config={
        "model": {"@architectures": "spacy_struct.ArcEager.v1"},
        "unannotated_label": None,
        "scorer": {"@scorers": "spacy_struct.dependency_scorer.v1"},
    },
    default_score_weights={"uas": 0.0, "las": 0.5, "arc_f": 0.5, "arc_per_type": None},
)
@checked
def make_tibetan_arc_eager(
    nlp: Language,
    name: str,
    model: Model,
    unannotated_label: str | None,
    scorer: Callable | None,
) -> TrainablePipe:
    from .dependency.pipe import ArcEagerPipe

    return ArcEagerPipe(nlp.vocab, model, name, unannotated_label=unannotated_label, scorer=scorer)


@Language.factory(
    "tibetan_segmenter",
    assigns=["token.pos", "token.morph"],
    retokenizes=True,
    default_config={
        "model": {"@architectures": "spacy_struct.TibetanSegmenter.v1"},
        "wylie": False,
        "set_tags": True,
        "scorer": {"@scorers": "spacy_struct.segmentation_scorer.v1"},
    },
    default_score_weights={"word_f": 0.5, "pos_f": 0.5, "features_f": 0.0},
)
@checked
def make_tibetan_segmenter(
    nlp: Language, name: str, model: Model, wylie: bool, set_tags: bool, scorer: Callable | None
) -> TrainablePipe:
    from .tibetan.pipe import SegmenterPipe

    return SegmenterPipe(nlp.vocab, model, name, wylie=wylie, set_tags=set_tags, scorer=scorer)
