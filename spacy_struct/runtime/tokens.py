"""Making Docs and spans from character offsets."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span
from spacy.util import filter_spans
from spacy.vocab import Vocab

from ..errors import StructError


def doc_from_bounds(vocab: Vocab, text: str, bounds: Iterable[tuple[int, int]]) -> Doc:
    """A token for each (start, end), in order. Text between them becomes tokens as well."""
    words: list[str] = []
    spaces: list[bool] = []
    position = 0
    for start, end in (*bounds, (len(text), len(text))):
        if start > position:
            if words and text[position] == " ":
                spaces[-1] = True
                position += 1
            if start > position:
                words.append(text[position:start])
                spaces.append(False)
        if end > start:
            words.append(text[start:end])
            spaces.append(False)
        position = end
    return Doc(vocab, words=words, spaces=spaces)


def span_at(doc: Doc, start: int, end: int, label: str = "", kb_id: str = "") -> Span:
    """The tokens that these character offsets touch."""
    span = doc.char_span(start, end, label, kb_id, alignment_mode="expand")
    if span is None:
        raise StructError(f"The offsets {start}-{end} touch no token of the Doc.")
    return span


def copy_spans(source: Doc, target: Doc) -> None:
    """Copy the entities and span groups to a Doc with the same text, whatever its tokens."""

    def moved(spans: Iterable[Span]) -> list[Span]:
        kept = [span for span in spans if span.start_char < span.end_char]
        copies = [span_at(target, s.start_char, s.end_char, s.label_, s.kb_id_) for s in kept]
        for copy, span in zip(copies, kept, strict=True):
            copy.id_ = span.id_
        return copies

    for key, group in source.spans.items():
        target.spans[key] = moved(group)
        target.spans[key].attrs.update(group.attrs)
    if source.ents:
        target.ents = filter_spans(moved(source.ents))
