"""The `spacy-struct` command. Each command imports spaCy only when it runs."""

import sys
import warnings
from functools import partial
from typing import Any

import typer

from ..errors import StructError, StructWarning
from .assets import assets
from .bundle import bundle
from .convert import convert
from .demo import demo
from .ensemble import ensemble
from .evaluate import evaluate
from .experiment import experiment
from .fill import fill
from .parse import ParseCommand, parse
from .similar import similar
from .tune import tune
from .view import view
from .vote import vote

app = typer.Typer(
    help="Constituency trees, document-level relations and Tibetan parsing for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(demo)
app.command(cls=ParseCommand)(parse)
for command in (view, convert, evaluate, similar):
    app.command()(command)
for_workflows = partial(app.command, rich_help_panel="For training workflows")
for tool in (tune, fill, assets, experiment, vote, bundle):
    for_workflows()(tool)
for_workflows(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(ensemble)


def main() -> None:
    standard = warnings.formatwarning

    def format_warning(message: Any, category: Any, *args: Any, **kwargs: Any) -> str:
        if issubclass(category, StructWarning):
            return f"Warning: {message}\n"
        return standard(message, category, *args, **kwargs)

    warnings.formatwarning = format_warning
    try:
        app(prog_name="spacy-struct")
    except (StructError, OSError) as error:
        sys.exit(f"Error: {error}")
