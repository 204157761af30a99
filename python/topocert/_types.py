"""What the parameters of a command take."""

import os
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Path: TypeAlias = str | os.PathLike[str]
Number: TypeAlias = str | int | float | Decimal | Fraction | np.integer[Any] | np.floating[Any]
Numbers: TypeAlias = Number | Iterable[Number]
# A data frame, a tensor and a Result are ArrayLike. The last is a diagram as GUDHI has it.
Input: TypeAlias = Path | ArrayLike | Sequence[tuple[int, tuple[float, float]]]
