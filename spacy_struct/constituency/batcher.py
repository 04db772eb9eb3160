"""Training batches of equally long sentences, which share one chart."""

from collections.abc import Callable, Iterable, Iterator

from spacy.training import Example

from ..runtime.settings import Size, checked
from .punctuation import body_length


@checked
def configure_batch_by_length_v1(size: Size = 32) -> Callable:
    """Batches of `size` examples with the same number of words before trailing punctuation."""

    def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        waiting: dict[int, list[Example]] = {}
        for example in examples:
            length = body_length([token.text for token in example.predicted if not token.is_space])
            waiting.setdefault(length, []).append(example)
            if len(waiting[length]) == size:
                yield waiting.pop(length)
        yield from waiting.values()

    return batches
