"""The tree that users read, for constituency and dependency parses alike."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.tokens import Span, Token

from .brackets import escape
from .errors import StructError

UNLABELLED = "X"
DOC_LABEL = "DOC"


class Tree:
    """A node over a span of tokens.

    In a constituency tree each word is a leaf node of its own. In a dependency tree each node has
    a head word, `token`, and covers that word's subtree.
    """

    def __init__(
        self,
        span: Span,
        label: str = UNLABELLED,
        children: Iterable["Tree"] = (),
        *,
        score: float | None = None,
        token: Token | None = None,
    ) -> None:
        self.span = span
        self.label = label
        self.score = score
        self.token = token
        self.children: list[Tree] = []
        self._parent: Tree | Callable[[], Tree | None] | None = None
        for child in children:
            self.add_child(child)

    @property
    def parent(self) -> "Tree | None":
        if callable(self._parent):
            self._parent = self._parent()
        return self._parent

    def add_child(self, child: "Tree") -> None:
        self.children.append(child)
        child._parent = self

    def defer_parent(self, build: Callable[[], "Tree | None"]) -> None:
        """Have the parent built only if it is asked for: a sentence's is the whole Doc's tree."""
        self._parent = build

    def walk(self) -> Iterator["Tree"]:
        """Every node, in pre-order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def to_nltk(self) -> Any:
        """The same tree as an `nltk.Tree`, whose leaves are the words as they stand in the text."""
        try:
            import nltk
        except ImportError:
            raise StructError("Tree.to_nltk() needs NLTK: pip install nltk") from None
        converted: dict[int, Any] = {}
        for node in reversed(list(self.walk())):
            parts = [converted[id(p)] if isinstance(p, Tree) else p.text for p in node.parts()]
            converted[id(node)] = nltk.Tree(node.label, parts)
        return converted[id(self)]

    def parts(self) -> list["Tree | Token"]:
        """The children, and the words that belong to this node itself, in text order."""
        parts: list[Tree | Token] = []
        if self.token is not None:
            parts = [*self.children, self.token]
            parts.sort(
                key=lambda part: (
                    (part.token or part.span[0]).i if isinstance(part, Tree) else part.i
                )
            )
        else:
            doc, position = self.span.doc, self.span.start
            for child in self.children:
                parts += [*doc[position : child.span.start], child]
                position = child.span.end
            parts += doc[position : self.span.end]
        return [part for part in parts if isinstance(part, Tree) or not part.is_space]

    def __str__(self) -> str:
        pieces: list[str] = []
        pending: list[Tree | Token | None] = [self]
        while pending:
            part = pending.pop()
            if part is None:
                # NLTK takes a bracket straight after a backslash for part of the word.
                pieces.append(" )" if pieces[-1].endswith("\\") else ")")
            elif isinstance(part, Tree):
                pieces.append(f" ({escape(part.label) or UNLABELLED}")
                pending += [None, *reversed(part.parts())]
            else:
                pieces.append(f" {escape(part.text)}")
        return "".join(pieces)[1:]

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from .drawing.trees import draw_tree

        return str(draw_tree(self))

    def _outline(self) -> list[tuple[int, int, str, int]]:
        return [(n.span.start, n.span.end, n.label, len(n.children)) for n in self.walk()]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        return self.span.text == other.span.text and self._outline() == other._outline()

    def __hash__(self) -> int:
        return hash((self.span.start, self.span.end, self.label))
