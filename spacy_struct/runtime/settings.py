"""Strict checks on config values. spaCy's own check lets the string "3" pass as an int."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, ParamSpec, TypeVar, get_type_hints

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from ..errors import StructError

Size = Annotated[int, Field(ge=1)]
Count = Annotated[int, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0)]

P = ParamSpec("P")
R = TypeVar("R")


@functools.cache
def _adapter(annotation: Any) -> TypeAdapter:
    return TypeAdapter(annotation, config=ConfigDict(strict=True, arbitrary_types_allowed=True))


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Check a registered function's arguments against its annotations when it is called."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        annotations = get_type_hints(function, include_extras=True)
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            try:
                _adapter(annotations[name]).validate_python(value)
            except ValidationError as error:
                reason = error.errors()[0]["msg"].replace("Input", "it", 1)
                raise StructError(f"The setting '{name}' is {value!r}, but {reason}.") from None
        return function(*args, **kwargs)

    wrapper.__signature__ = signature  # type: ignore[attr-defined]
    return wrapper
