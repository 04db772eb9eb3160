"""Reading an XML file an element at a time, with no entities and a limit on size and nesting."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import FormatError
from .source import MAX_LINE, read_chunks

MAX_DEPTH = 100
_KEPT = "and those are not expanded"
LINE = "source line"
"""An attribute given to every element. No attribute of its own can have this name."""


class Found(NamedTuple):
    element: Element
    size: int


class _Collector:
    def __init__(self, path: Path, tag: str) -> None:
        self.path, self.tag = path, tag
        self.found: list[Found] = []
        self.blank_lines = self.start_byte = 0
        self._depth = self._own_depth = 0
        self._builder: TreeBuilder | None = None
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = lambda *_: self.refuse("it declares an XML entity, " + _KEPT)
        parser.SkippedEntityHandler = lambda *_: self.refuse("it uses an XML entity, " + _KEPT)

    def refuse(self, cause: str) -> None:
        raise FormatError(self.path, self.blank_lines + self.parser.CurrentLineNumber, cause)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            self.refuse(f"its elements are nested over {MAX_DEPTH} deep")
        if self._builder is None and tag == self.tag:
            self._builder, self._own_depth = TreeBuilder(), self._depth
            self.start_byte = self.parser.CurrentByteIndex
        if self._builder:
            line = self.blank_lines + self.parser.CurrentLineNumber
            self._builder.start(tag, {**attributes, LINE: str(line)})

    def _text(self, text: str) -> None:
        if self._builder:
            self._builder.data(text)

    def _end(self, tag: str) -> None:
        if self._builder:
            element = self._builder.end(tag)
            if self._depth == self._own_depth:
                self.found.append(Found(element, self.parser.CurrentByteIndex - self.start_byte))
                self._builder, self.start_byte = None, self.parser.CurrentByteIndex
        self._depth -= 1


def read_elements(path: Path, encoding: str | None, tag: str) -> Iterator[Found]:
    collector, fed = _Collector(path, tag), 0
    try:
        for chunk in read_chunks(path, encoding):
            if not fed:  # nothing may stand before the XML declaration
                text = chunk.lstrip("\ufeff \t\n")
                collector.blank_lines += chunk.count("\n") - text.count("\n")
                chunk = text
            fed += len(data := chunk.encode())
            collector.parser.Parse(data, False)
            if fed - collector.start_byte > MAX_LINE:
                collector.refuse(f"this {tag} is over {MAX_LINE:,} bytes long")
            yield from collector.found
            collector.found.clear()
        collector.parser.Parse(b"", True)
    except expat.ExpatError as error:
        yield from collector.found
        cause = f"this is not well-formed XML ({expat.ErrorString(error.code)})"
        raise FormatError(path, collector.blank_lines + error.lineno, cause) from None
    yield from collector.found


def line_of(element: Element) -> int:
    return int(element.attrib[LINE])
