"""A map on which related topics are neighbours.

Topics take places on a honeycomb, so labels never overlap. Only nearness has a meaning.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import quadratic_assignment
from scipy.spatial.distance import cdist

CELL_WIDTH, CELL_HEIGHT = 104, 98
MAX_RADIUS, MIN_RADIUS = 25, 10


@dataclass(frozen=True, eq=False)
class TopicMap:
    width: float
    height: float
    centres: NDArray[np.float64]
    radii: NDArray[np.float64]
    links: list[tuple[int, int]]


def similarities(word_distributions: NDArray[np.float64]) -> NDArray[np.float64]:
    """Correlations of the topics' log weights, less what each word has in all topics."""
    logs = np.log(word_distributions)
    similar = np.asarray(np.corrcoef(logs - logs.mean(axis=0)))
    np.fill_diagonal(similar, 0)
    return similar


def related(similar: NDArray[np.float64], topic: int, count: int = 2) -> list[int]:
    return [int(k) for k in np.argsort(-similar[topic])[:count] if similar[topic, k] > 0]


def draw_map(similar: NDArray[np.float64], sizes: NDArray[np.int64]) -> TopicMap:
    topics = len(similar)
    columns = math.ceil(math.sqrt(topics))
    row, column = np.divmod(np.arange(topics), columns)
    places = np.stack(
        [(column + 0.5 + row % 2 / 2) * CELL_WIDTH, (row + 0.32) * CELL_HEIGHT], axis=1
    )

    # The search is local, so it starts several times.
    pulls, distances = np.maximum(similar, 0) ** 2, cdist(places, places)
    options = {"P0": "randomized", "rng": np.random.default_rng(0)}
    layouts = [quadratic_assignment(pulls, distances, options=options) for _ in range(20)]
    centres = places[min(layouts, key=lambda layout: layout.fun).col_ind]

    pairs = {(min(a, b), max(a, b)) for a in range(topics) for b in related(similar, a)}
    # A longer line would run through other topics.
    links = [
        (a, b) for a, b in sorted(pairs) if math.dist(centres[a], centres[b]) < 1.75 * CELL_WIDTH
    ]
    radii = np.maximum(MIN_RADIUS, MAX_RADIUS * np.sqrt(sizes / max(1, sizes.max())))
    width, height = places.max(axis=0) + np.array([CELL_WIDTH / 2, 0.68 * CELL_HEIGHT])
    return TopicMap(width, height, centres, radii, links)
