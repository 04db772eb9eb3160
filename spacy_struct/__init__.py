"""Constituency trees, document-level relations and Tibetan dependency parses for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .arcs import Arc as Arc
    from .constituency.search import PhraseIndex as PhraseIndex
    from .extensions import register_extensions as register_extensions
    from .network import to_networkx as to_networkx
    from .phrase_vectors import get_phrase_vectors as get_phrase_vectors
    from .pretrained import load as load
    from .relation import Entity as Entity
    from .relation import Relation as Relation
    from .storage import from_json as from_json
    from .storage import to_json as to_json
    from .tree import Tree as Tree

__version__ = "0.1.0"

# Imported on first use, so that the command line can answer before spaCy and torch load.
_HOMES = {
    "Arc": "arcs",
    "Entity": "relation",
    "PhraseIndex": "constituency.search",
    "Relation": "relation",
    "Tree": "tree",
    "from_json": "storage",
    "get_phrase_vectors": "phrase_vectors",
    "load": "pretrained",
    "register_extensions": "extensions",
    "to_json": "storage",
    "to_networkx": "network",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
