"""The Universal Dependencies vocabulary that treebank formats share."""

import re
from collections.abc import Mapping

from ..runtime.lexicon import UPOS

__all__ = ["NO_TAG", "UPOS", "morph_string"]
NO_TAG = "NOTAG"


def morph_string(features: Mapping[str, str]) -> str:
    """Features in UD's order, with alternatives such as Fut/Pres written Fut,Pres."""
    return "|".join(
        f"{name}={','.join(sorted(re.split('[/,]', features[name]), key=str.lower))}"
        for name in sorted(features, key=str.lower)
    )
