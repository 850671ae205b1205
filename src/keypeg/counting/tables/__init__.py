"""Layered tables over sums of vectors. Nothing here knows of boards."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
