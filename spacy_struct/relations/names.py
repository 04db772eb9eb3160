"""The names of entities that were seen in training, and their knowledge-base ids."""

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from spacy.tokens import Doc, Span

from ..relation import linked_id
from ..runtime.lexicon import CACHED_WORDS

Row = tuple[str, str, list[str], bool]
"""A name's key, its type, its ids, and whether it is a mention wherever it stands."""
_PART = re.compile(r"[^\W_]+")
_MAX_NAME_TOKENS = 8
_RELIABLE_SHARE = 0.8
_SHORT_FORM = 4


@functools.lru_cache(maxsize=CACHED_WORDS)
def _parts(text: str) -> tuple[str, ...]:
    """Letters and digits, folding case, plurals and British spellings. Short forms keep case."""
    parts = []
    for part in _PART.findall(text):
        if len(part) > _SHORT_FORM or part[1:].islower():
            part = re.sub("[ao]e", "e", part.casefold()).replace("our", "or")
            part = (
                re.sub("ies$", "y", part)
                if part.endswith("ies")
                else re.sub("(?<=...)s$", "", part)
            )
        parts.append(part)
    return tuple(parts)


def key_of(span: Span) -> str:
    return " ".join(part for token in span for part in _parts(token.text))


def find_names(
    doc: Doc, keys: Collection[str], firsts: Collection[str]
) -> Iterator[tuple[int, int, str]]:
    """The longest name that starts at each token. `firsts` holds each key's first part."""
    parts = [_parts(token.text) for token in doc]
    for start, own in enumerate(parts):
        if own and own[0] in firsts:
            key, found = "", None
            for end in range(start + 1, min(start + _MAX_NAME_TOKENS, len(doc)) + 1):
                if parts[end - 1]:
                    key = " ".join((key, *parts[end - 1])).lstrip()
                    found = (start, end, key) if key in keys else found
            if found:
                yield found


def first_parts(keys: Iterable[str]) -> set[str]:
    return {key.partition(" ")[0] for key in keys}


def _unordered(key: str) -> str:
    return " ".join(sorted(set(key.split()) - {"of", "the", "in", "s"}))


class NameLexicon:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.reliable = {key: label for key, label, _, reliable in rows if reliable}
        self.firsts = first_parts(self.reliable)
        linked = [row for row in rows if row[2]]
        self._ids = {(label.casefold(), _unordered(key)): ids for key, label, ids, _ in linked}
        self._ids |= {(label.casefold(), key): ids for key, label, ids, _ in linked}

    @classmethod
    def learn(cls, annotated: Iterable[tuple[Doc, list[Span]]]) -> "NameLexicon":
        """Each name gets its commonest type and ids. A composite mention has several ids."""
        docs = list(annotated)
        senses: dict[str, Counter[tuple[str, tuple[str, ...]]]] = {}
        for doc, mentions in docs:
            places: dict[tuple[int, int, str], set[str]] = {}
            for mention in mentions:
                own = places.setdefault((mention.start, mention.end, mention.label_), set())
                own |= {linked_id(mention)} - {""}
            for (start, end, label), ids in places.items():
                if key := key_of(doc[start:end]):
                    senses.setdefault(key, Counter())[label, tuple(sorted(ids))] += 1
        seen: Counter[str] = Counter()
        marked: Counter[str] = Counter()
        firsts = first_parts(senses)
        for doc, mentions in docs:
            covered = {i for mention in mentions for i in range(mention.start, mention.end)}
            for start, _, key in find_names(doc, senses, firsts):
                seen[key] += 1
                marked[key] += start in covered
        rows = []
        for key in sorted(senses):
            (label, kb_ids), _ = senses[key].most_common(1)[0]
            reliable = len(key) > _SHORT_FORM and marked[key] >= _RELIABLE_SHARE * seen[key]
            rows.append((key, label, list(kb_ids), reliable))
        return cls(rows)

    def ids_of(self, label: str, keys: Iterable[str]) -> list[str]:
        """The ids of an entity with these names. The longest decides, being least ambiguous.

        A name is looked up as it is, then with its words in any order.
        """
        names = sorted(set(keys), key=lambda key: (-len(key), key))
        names = [name for name in names if len(name) > _SHORT_FORM] or names
        forms = (form for name in names for form in (name, _unordered(name)))
        return next((ids for form in forms if (ids := self._ids.get((label.casefold(), form)))), [])
