"""Tables of scores, as text."""

from typing import Any

Rows = dict[str, dict[str, Any]]
Tables = dict[str, Rows]
_PLAIN_COLUMNS = {
    "Depth": "{:.1f}",
    "Spans": "{:,}",
    "Training seconds": "{:,.0f}",
    "Words/s": "{:,.0f}",
}


def format_table(title: str, rows: Rows) -> str:
    """Shares are shown as percentages."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))

    def cell(column: str, value: Any) -> str:
        if value is None:
            return "-"
        return (
            _PLAIN_COLUMNS[column].format(value)
            if column in _PLAIN_COLUMNS
            else f"{100 * value:.1f}"
        )

    lines = [[title, *columns]]
    lines += [[name, *(cell(c, row.get(c)) for c in columns)] for name, row in rows.items()]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in lines
    )
