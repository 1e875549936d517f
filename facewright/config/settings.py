"""To be deleted once its importers call `facewright.core.validation.validate`."""

import math
import re
from typing import Annotated

from facewright.core.limits import Within
from facewright.core.validation import validate

build = validate


def unquoted(value: object) -> object:
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,15}(\.\d+)?", value):
        return float(value) if "." in value else int(value)
    return value


def whole_number(key: str, value: object, least: int = 1, most: int | None = None) -> int:
    return validate(Annotated[int, Within(least, most or math.inf)], key, value)
