"""One set of tables for several pipelines, such as those of one config with different seeds."""

from statistics import mean, stdev

from spacy.tokens import Doc
from spacy.training import Example

from ..constituency.priors import Priors
from ..constituency.scorer import score_trees
from ..constituency.voting import vote_on_trees
from .report import tree_row
from .tables import Tables


def summarise(
    runs: list[Tables], parses: list[list[Doc]], examples: list[Example], punctuation_prior: float
) -> Tables:
    """Each cell's mean over the runs that have it. The examples' trees are replaced by the vote."""
    tables: Tables = {}
    for title, rows in runs[0].items():
        tables[title] = summary = {}
        for name, row in rows.items():
            found = [run.get(title, {}).get(name, {}) for run in runs]
            values = {column: [own[column] for own in found if column in own] for column in row}
            label = f"mean of {len(runs)} models" if name == "model" else name
            summary[label] = {column: mean(own) for column, own in values.items()}
            if name == "model":
                spread = {column: stdev(own) for column, own in values.items() if len(own) > 1}
                summary["standard deviation"] = spread
    if all("Constituency" in run for run in runs):
        for example, *versions in zip(examples, *parses, strict=True):
            vote_on_trees(example.predicted, versions, Priors(punctuation_prior))
        tables["Constituency"]["vote"] = tree_row(score_trees(examples))
    return tables
