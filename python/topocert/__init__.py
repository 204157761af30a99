"""Certified bounds, persistence and proof checks for topological regularisation.

Every command of the program `topocert` is a function here, with its options as keywords:

    topocert.mass(p="0.1", l=2, b=16, c="0.9").lower
    topocert.rips(points, dim=2).to_diagrams()

The two topological losses for PyTorch are in `topocert.torch`.
"""

from ._errors import Error as Error
from ._errors import InputError as InputError
from ._errors import LimitError as LimitError
from ._result import Figure as Figure
from ._result import Result as Result
from ._table import VERSION as _VERSION
from .commands import *  # noqa: F403

__version__ = _VERSION
