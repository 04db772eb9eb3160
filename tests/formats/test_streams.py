"""Reading a piece at a time: pipes, skipping damage, and limits."""

import gzip
import io
import json
import os
import sys

import pytest
from helpers import EXAMPLES, read

from spacy_struct import formats
from spacy_struct.errors import FormatError, StructWarning
from spacy_struct.formats import records, source, xml_elements


def bioc(*texts):
    passages = (f"<document><passage>{text}</passage></document>\n" for text in texts)
    return f"<collection>\n{''.join(passages)}</collection>"


def docred(*sentences):
    return json.dumps([{"sents": own, "vertexSet": []} for own in sentences]).replace("{", "\n{")


ROW = "1\t{}\t_\tX\t_\t_\t{}\troot\t_\t_\n"
DAMAGED_IN_THE_MIDDLE = {
    "a.txt": ("a\nb\udcff\nc", 2),
    "a.jsonl": ('{"text": "a"}\n{"text": \n{"text": "c"}', 2),
    "a.ptb": ("(X a)\n(X (X b)\n(X\n  c)", 2),
    "b.ptb": ("(X a)\nb\n(X c)", 2),
    "a.pubtator": ("1|t|a\n2|t|b\n2\t0\t1\tx\tA\tD\n3|t|c", 3),
    "b.pubtator": ("1|t|a\n\n2|x|b\n2\t0\t1\tb\tA\tD\n\n3|t|c", 3),
    "a.conllu": (ROW.format("a", 0) + ROW.format("b", 7) + ROW.format("c", 0), 2),
    "a.chunks": ("a X O\n\nb X\n\nc X O", 3),
    "a.xml": (bioc("<text>a</text>", "<offset>x</offset><text>b</text>", "<text>c</text>"), 3),
    "a.json": (docred([["a"]], 5, [["c"]]), 3),
}


@pytest.mark.parametrize("name", DAMAGED_IN_THE_MIDDLE)
def test_skipping_loses_only_the_damaged_record(name, tmp_path, en):
    text, line = DAMAGED_IN_THE_MIDDLE[name]
    (tmp_path / name).write_bytes(text.encode("utf-8", "surrogateescape"))
    with pytest.raises(FormatError, match=f"{name}, line {line}:"):
        read(tmp_path, en)
    options = formats.ReadOptions(en, skip_invalid=True)
    with pytest.warns(StructWarning, match=f"{name}, line {line}:.*Skipped"):
        assert [doc.text.strip() for doc in formats.read([tmp_path], options)] == ["a", "c"]
    assert +options.notes == {records.SKIPPED: 1}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", ["sentences.txt", "abstracts.pubtator", "trees.ptb"])
def test_standard_input_is_detected_and_not_read_ahead(name, pack, monkeypatch, en):
    data = (EXAMPLES / name).read_bytes() + os.urandom(500_000).hex().encode().replace(b"a", b"\n")
    stream = io.BytesIO(pack(data))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    first = next(formats.read(["-"], formats.ReadOptions(en)))
    assert first.text == read(EXAMPLES / name, en)[0].text
    assert stream.tell() < len(stream.getvalue()) / 2


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "a " * 500_001, "the limit is 1,000,000"),
        ("a.txt", "(" * 50_000, "punctuation marks in a row"),
        ("a.ptb", "(X " * 100_000, "over 2,000 brackets deep"),
        ("a.jsonl", "[" * 100_000, "too deep"),
        ("a.jsonl", '{"text": "a", "format_version": 99}', "Upgrade spacy-struct"),
        ("a.xml", "<collection>" + "<a>" * 1000, "nested over 100 deep"),
        ("a.xml", '<!DOCTYPE c SYSTEM "c.dtd"><collection>&x;</collection>', "not expanded"),
        ("a.pubtator", "1|t|a\n" + "1\tx\n" * 200_001, "over 200,000 lines"),
    ],
    ids=lambda value: value[:20],
)
def test_limits(name, text, cause, tmp_path, en):
    (tmp_path / name).write_text(text)
    with pytest.raises(FormatError, match=f"line 1: .*{cause}"):
        read(tmp_path / name, en)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "a" * 200, "the line is over 100"),
        ("a.xml", bioc("a" * 200).removesuffix("</document>\n</collection>"), "over 100 bytes"),
        ("a.json", docred([["a" * 200]]), "read whole"),
    ],
)
def test_size_limits_count_unzipped_text(name, text, cause, tmp_path, en, monkeypatch):
    monkeypatch.setattr(source, "MAX_LINE", 100)
    monkeypatch.setattr(source, "MAX_WHOLE_FILE", 100)
    monkeypatch.setattr(xml_elements, "MAX_LINE", 100)
    (tmp_path / name).write_bytes(gzip.compress(text.encode()))
    with pytest.raises(FormatError, match=cause):
        read(tmp_path / name, en)


def test_writing_follows_a_link_and_keeps_permissions(tmp_path, en):
    (tmp_path / "real.jsonl").touch(0o600)
    (tmp_path / "link.jsonl").symlink_to("real.jsonl")
    formats.write([en("a")], tmp_path / "link.jsonl")
    assert [doc.text for doc in read(tmp_path / "real.jsonl", en)] == ["a"]
    assert (tmp_path / "real.jsonl").stat().st_mode & 0o777 == 0o600
