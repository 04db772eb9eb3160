"""`spacy-struct assets`."""

from pathlib import Path
from typing import Annotated

import typer


def assets(
    corpora: Annotated[list[str], typer.Argument(help="Corpus names from the project's assets.")],
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")] = Path("assets"),
    project: Annotated[Path, typer.Option(help="The project file.")] = Path("project.yml"),
) -> None:
    """Unpack a project's corpora, and check them against their pinned checksums."""
    from ..formats.assets import check_corpora

    check_corpora(project, corpora, data)
    print(f"Checked: {', '.join(corpora)}")
