"""Docs to DocBin bytes and back, with their user data.

DocBin makes a new msgpack coder for each Doc's user data, and each coder searches the installed
entry points. That takes longer than all the rest for a short Doc, so one coder is shared here.
"""

from collections.abc import Iterable, Iterator

from spacy.attrs import MORPH
from spacy.strings import get_string_id
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from srsly.msgpack import Packer, Unpacker

_NO_LIMIT = 2**31 - 1


def pack_docs(docs: Iterable[Doc]) -> bytes:
    packed, packer = DocBin(), Packer(use_bin_type=True)
    for doc in docs:
        packed.add(doc)
        packed.user_data.append(packer.pack(doc.user_data))
    packed.store_user_data = True
    return packed.to_bytes()


def unpack_docs(data: bytes, vocab: Vocab) -> Iterator[Doc]:
    """Damaged data is an error at once, though the Docs are made one by one."""
    packed = DocBin().from_bytes(data)
    user_data, packed.user_data = packed.user_data, []
    unpacker = Unpacker(raw=False, use_list=False, max_buffer_size=_NO_LIMIT)
    _keep_morphology(packed, vocab)

    def docs() -> Iterator[Doc]:
        for number, doc in enumerate(packed.get_docs(vocab)):
            if number < len(user_data) and user_data[number] is not None:
                unpacker.feed(user_data[number])
                doc.user_data.update(unpacker.unpack())
            yield doc

    return docs()


def _keep_morphology(packed: DocBin, vocab: Vocab) -> None:
    """A vocabulary keeps an analysis for good, but a memory zone would free its string."""
    if MORPH in packed.attrs and vocab.in_memory_zone:  # type: ignore[attr-defined]
        column = packed.attrs.index(MORPH)
        keys = {key for tokens in packed.tokens for key in tokens[:, column].tolist()}
        for string in packed.strings:
            if string and get_string_id(string) in keys:
                vocab.morphology.add(string)
