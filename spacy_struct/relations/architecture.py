"""DHG's registered Thinc architecture."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

from thinc.api import Model

from ..errors import StructError
from ..runtime.bridge import get_shim, wrap_module
from ..runtime.settings import Count, Share, Size, Weight, checked
from .encoder import ContextEncoder
from .graph import EdgeType
from .module import DualTierGraph


@checked
def build_dhg_v1(
    *,
    tok2vec: Model | None = None,
    word_width: Count = 64,
    type_width: Count = 16,
    coreference_width: Count = 16,
    lstm_width: Size = 96,
    lstm_depth: Count = 1,
    width: Size = 96,
    structure_depth: Count = 2,
    reasoning_depth: Count = 2,
    merge_tiers: bool = False,
    without_edges: Sequence[EdgeType] = (),
    edge_weights: bool = True,
    shortcut: bool = True,
    distance_width: Count = 16,
    word_dropout: Share = 0.05,
    name_dropout: Share = 0.3,
) -> Model:
    """docs/relations.md describes each setting."""
    if tok2vec is None and not word_width:
        raise StructError("With word_width = 0, the model needs a `tok2vec` layer to see words.")
    edge_types = [name for name in get_args(EdgeType) if name not in without_edges]
    make_encoder = partial(
        ContextEncoder,
        word_width=word_width,
        type_width=type_width,
        coreference_width=coreference_width,
        lstm_width=lstm_width,
        lstm_depth=lstm_depth,
        width=width,
        word_dropout=word_dropout,
        name_dropout=name_dropout,
    )
    build = partial(
        DualTierGraph,
        make_encoder=make_encoder,
        width=width,
        structure_depth=structure_depth,
        reasoning_depth=reasoning_depth,
        merge_tiers=merge_tiers,
        edge_types=edge_types,
        edge_weights=edge_weights,
        shortcut=shortcut,
        distance_width=distance_width,
    )
    model = wrap_module("dhg", build, tok2vec=tok2vec)
    structured = structure_depth or (merge_tiers and reasoning_depth)
    model.attrs["reads_parses"] = bool(structured) and "WWD" in edge_types
    return model


@checked
def build_dhg_v2(
    *,
    graph: Model,
    mention_pairs: bool = True,
    salience: bool = True,
    max_distance: Size = 400,
    excerpts: Count = 1,
    rate_factor: Weight = 1.0,
) -> Model:
    """`graph` is a `spacy_struct.DHG.v1`, and the other settings are the additions to it."""
    if graph.name != "dhg":
        raise StructError("The setting 'graph' must be a spacy_struct.DHG.v1 architecture.")
    shim = get_shim(graph)
    shim.builder = partial(shim.builder, mention_pairs=mention_pairs, salience=salience)
    shim.rate_factor = rate_factor
    graph.attrs.update(max_distance=max_distance, excerpts=excerpts)
    return graph
