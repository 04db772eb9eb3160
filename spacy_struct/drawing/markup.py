"""Building markup in which every string is escaped, unless it is itself markup."""

import html
import unicodedata
from collections.abc import Iterable

from ..runtime.script import has_tibetan

FONTS = (
    "system-ui, 'Segoe UI', 'Noto Serif Tibetan', Jomolhari, Kailasa, 'Microsoft Himalaya', "
    "'Tibetan Machine Uni', sans-serif"
)
ACCENT = "#2b7bb9"
_PALETTE = ("#7cc4f2", "#f7b267", "#9fd89b", "#e3a6dc", "#f2dc6d", "#8fdcd5", "#f19c9c", "#b9b4f0")
_CONTROLS = dict.fromkeys([*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF], " ")


class Markup(str):
    """Text that is safe to put in a page as it is."""


Content = str | Iterable["Content"]


def _escaped(content: Content) -> str:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return html.escape(content.translate(_CONTROLS))
    return "".join(map(_escaped, content))


def tag(name: str, /, *content: Content, **attributes: object) -> Markup:
    """In an attribute's name, `_` stands for `-`, and a final one is dropped."""
    pairs = (
        (key.rstrip("_").replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else value)
        for key, value in attributes.items()
        if value is not None
    )
    listed = "".join(f' {key}="{_escaped(str(value))}"' for key, value in pairs)
    return Markup(f"<{name}{listed}>{_escaped(content)}</{name}>")


def svg(width: float, height: float, description: str, *content: Content) -> Markup:
    picture = tag(
        "svg",
        *content,
        xmlns="http://www.w3.org/2000/svg",
        width=round(width),
        height=round(height),
        aria_label=description,
        font_family=FONTS,
        text_anchor="middle",
        fill="currentColor",
        style="max-width:none",
    )
    return tag("div", picture, style="overflow-x:auto")


def text_width(text: str, size: float) -> float:
    """A generous guess, as the reader's fonts are unknown."""

    def ems(char: str) -> float:
        if unicodedata.category(char) in ("Mn", "Me", "Cf"):
            return 0
        if unicodedata.east_asian_width(char) in "WF" or char in "MWmw@%":
            return 1
        return 0.36 if char in "iljtfr.,;:!'|() ་།" else 0.74 if char.isupper() else 0.64

    return size * sum(map(ems, text))


def word_size(text: str) -> int:
    """Tibetan stacks its letters, and needs more room than Latin to be read."""
    return 24 if has_tibetan(text) else 15


def colours(labels: Iterable[str]) -> dict[str, str]:
    return {label: _PALETTE[i % len(_PALETTE)] for i, label in enumerate(sorted(set(labels)))}
