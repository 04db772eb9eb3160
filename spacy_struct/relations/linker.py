"""The `mention_linker` component: from `doc.ents` to mentions with knowledge-base ids."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..errors import NotTrainedError, StructError
from ..relation import MENTIONS_KEY, linked_id
from ..runtime.pipe import FORMAT_VERSION, check_version
from .entities import find_mentions, gold_mentions, group_mentions, place_mentions
from .names import NameLexicon, key_of
from .spreading import spread_mentions


class MentionLinker(Pipe):
    def __init__(self, name: str = "mention_linker", *, spans_key: str = MENTIONS_KEY) -> None:
        self.name = name
        self.spans_key = spans_key
        self.lexicon: NameLexicon | None = None

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        docs = [example.reference for example in get_examples()]
        self.lexicon = NameLexicon.learn((doc, gold_mentions(doc, self.spans_key)) for doc in docs)

    def __call__(self, doc: Doc) -> Doc:
        if self.lexicon is None:
            raise NotTrainedError(
                f"The component '{self.name}' has no lexicon. Call nlp.initialize(get_examples)."
            )
        mentions = find_mentions(doc, self.spans_key)
        if self.spans_key not in doc.spans:
            mentions = place_mentions(doc, spread_mentions(doc, mentions, self.lexicon))
        elif not mentions or any(map(linked_id, mentions)):
            return doc  # whoever gave them has linked what they could
        linked = []
        for entity in group_mentions(mentions):
            names = [key_of(mention) for mention in entity.mentions]
            ids = (
                [entity.id]
                if linked_id(entity.mentions[0])
                else self.lexicon.ids_of(entity.label, names)
            )
            linked += [
                Span(doc, mention.start, mention.end, mention.label_, kb_id=kb_id)
                for mention in entity.mentions
                for kb_id in ids or [""]
            ]
        doc.spans[self.spans_key] = place_mentions(doc, linked)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        names = None if self.lexicon is None else self.lexicon.rows
        return srsly.json_dumps({"format_version": FORMAT_VERSION, "names": names}).encode()

    def from_bytes(
        self, data: bytes, *, exclude: Iterable[str] = (), source: Any = "the byte string"
    ) -> "MentionLinker":
        try:
            saved = srsly.json_loads(data)
            check_version(saved["format_version"], source)
            self.lexicon = None if saved["names"] is None else NameLexicon(saved["names"])
        except StructError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise StructError(f"Can't load '{self.name}' from {source}: it is damaged.") from error
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, "names.json").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "MentionLinker":
        return self.from_bytes(Path(path, "names.json").read_bytes(), source=path)
