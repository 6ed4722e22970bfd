"""How the report writes its numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np


def number_format(values: Any) -> Callable[[float], str]:
    """With decimals to suit the values' spread."""
    decimals = int(np.clip(2 - np.floor(np.log10(2 * np.nanstd(values) or 1)), 0, 8))
    return lambda value: f"{value:z,.{decimals}f}".replace("-", "−")


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.{int(0 < share < 0.0995)}%}"


def points(share: float) -> str:
    return f"{100 * share:z.1f}".replace("-", "−")
