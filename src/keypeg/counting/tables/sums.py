"""The problem under every table: pick one vector at each step so that the sum is a target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from keypeg.counting.caching import cached_property
from keypeg.native import Array

_MOST_COVARIANCES = 2_000_000
_LOG_HUGE = 200.0
_INDEPENDENCE = 0.7  # sums that pass one bound tend to pass the next


@dataclass(frozen=True)
class Sums:
    """The vectors that each step offers, and the targets. Layer i holds the sums of the first i steps."""

    steps: Sequence[Array]  # each [option, dimension]
    targets: Array  # [target, dimension], all different

    @property
    def dimensions(self) -> int:
        return int(self.targets.shape[1])

    @cached_property
    def blocked(self) -> bool:
        """Whether the bounds alone rule out every target. Nothing below is defined then."""
        if not len(self.targets) or not all(len(step) for step in self.steps):
            return True
        low, high = self.window
        return bool((low > high).any())

    @cached_property
    def extremes(self) -> tuple[Array, Array]:
        """The least and the most that each step adds, as [step, dimension]."""
        vectors, starts = self.stacked
        return np.minimum.reduceat(vectors, starts), np.maximum.reduceat(vectors, starts)

    @cached_property
    def window(self) -> tuple[Array, Array]:
        """The least and greatest sum, by layer and dimension, that could be on the way to a target."""
        least, most = map(_running, self.extremes)
        return (
            np.maximum(least, self.targets.min(axis=0) - (most[-1] - most)),
            np.minimum(most, self.targets.max(axis=0) - (least[-1] - least)),
        )

    @cached_property
    def halves(self) -> tuple[list[int], list[int]]:
        """The steps in two sets that have about as many ways each, with the larger steps first."""
        halves: tuple[list[int], list[int]] = [], []
        ways = [1, 1]
        for step in sorted(range(len(self.steps)), key=lambda step: -len(self.steps[step])):
            smaller = ways[1] < ways[0]
            halves[smaller].append(step)
            ways[smaller] *= len(self.steps[step])
        return halves

    def select(self, dimensions: slice) -> "Sums":
        """Return the same steps with only some of the dimensions. There must be a single target."""
        sums = self._with(self.stacked[0][:, dimensions], self.targets[:, dimensions])
        vars(sums)["window"] = tuple(bounds[:, dimensions] for bounds in self.window)
        return sums

    def mapped(self, matrix: Array) -> "Sums":
        """Return the problem after a linear map of its vectors."""
        return self._with(self.stacked[0] @ matrix, self.targets @ matrix)

    def _with(self, vectors: Array, targets: Array) -> "Sums":
        starts = self.stacked[1]
        sums = Sums(
            [vectors[start:end] for start, end in pairwise([*starts.tolist(), len(vectors)])], targets
        )
        vars(sums)["stacked"] = vectors, starts
        return sums

    @cached_property
    def width(self) -> float:
        """Roughly how many sums the widest layer holds, going by a few of them."""
        layers = np.arange(1, 4) * len(self.steps) // 4
        return float(np.minimum(*self._forecast(layers)).max())

    def forecast(self) -> tuple[Array, Array]:
        """Roughly how many sums each layer holds, grown from the start and grown back from the targets."""
        return self._forecast(slice(None))

    def _forecast(self, layers: Array | slice) -> tuple[Array, Array]:
        """Return the `forecast` for some layers.

        A sum of many choices is nearly normal, so the sums that occur fill an ellipsoid.
        """
        low, high = (bounds[layers] for bounds in self.window)
        vectors, starts = self.stacked
        options = np.array(list(map(len, self.steps)))
        box = np.log(high - low + 1.0).sum(axis=1)
        paths = _running(np.log(options))
        paths = np.array([paths[layers], paths[-1] - paths[layers]])
        if self.dimensions and len(vectors) * self.dimensions**2 <= _MOST_COVARIANCES:
            means = np.add.reduceat(vectors, starts) / options[:, None]
            apart = vectors - means.repeat(options, axis=0)
            covariances = np.add.reduceat(apart[:, :, None] * apart[:, None, :], starts)
            mean, covariance = _running(means), _running(covariances / options[:, None, None])
            mean = np.array([mean[layers], self.targets.mean(axis=0) - (mean[-1] - mean[layers])])
            covariance = np.array([covariance[layers], covariance[-1] - covariance[layers]])
            paths = _log_distinct(paths, covariance) + _log_inside(mean, covariance, low, high)
        paths[1] += math.log(len(self.targets))
        forward, backward = np.exp(np.minimum(paths, box).clip(0, _LOG_HUGE))
        return forward, backward

    @cached_property
    def stacked(self) -> tuple[Array, Array]:
        """All the steps' vectors in one array, and where each step begins."""
        sizes = [len(step) for step in self.steps]
        return np.concatenate(self.steps, dtype=np.int64), np.cumsum([0, *sizes[:-1]])


def slack_steps(shortfalls: Sequence[Array]) -> list[Array]:
    """Return steps that let each dimension fall short of its target by any one of the amounts given for it.

    A sum within range takes exactly one option of such a step, so each is still counted once.
    """
    dimensions = np.arange(len(shortfalls))
    return [
        amounts[:, None] * (dimensions == dimension)
        for dimension, amounts in enumerate(shortfalls)
        if len(amounts) != 1 or amounts[0]
    ]


def weigh(ways: Array, weights: Sequence[Sequence[int]]) -> Array:
    """Return the product of the options' weights for each way, in a type that also holds their sum."""
    fits = len(ways) * math.prod(map(max, weights)) < 2**63
    product = np.ones(len(ways), np.int64 if fits and len(ways) else object)
    for options, taken in zip(weights, ways.T, strict=True):
        if max(options) > 1:
            product *= np.array(options, product.dtype)[taken]
    return product


def _running(values: Array) -> Array:
    running = np.zeros((len(values) + 1, *values.shape[1:]), values.dtype)
    np.add.accumulate(values, out=running[1:])
    return running


def _log_distinct(log_paths: Array, covariance: Array) -> Array:
    """The volume in which a normal cloud of so many paths puts at least one on each point."""
    spreads = 2 * math.pi * np.maximum(np.linalg.eigvalsh(covariance), 0)
    core = np.log1p(spreads).sum(axis=-1) / 2
    half_rank = (spreads / (1 + spreads)).sum(axis=-1) / 2 + 1e-9
    crowding = np.maximum(log_paths - core, half_rank)
    tails = half_rank * (np.log(crowding / half_rank) + 1) - np.log1p(2 * math.pi * half_rank) / 2
    return np.asarray(np.minimum(log_paths, core + tails))


def _log_inside(mean: Array, covariance: Array, low: Array, high: Array) -> Array:
    """The share of the distinct sums that the window keeps, with a logistic curve for the normal one."""
    spread = 1.4 * np.sqrt(np.maximum(np.diagonal(covariance, axis1=-2, axis2=-1), 0)) + 0.05
    share = (np.tanh(0.85 * (high + 0.5 - mean) / spread) - np.tanh(0.85 * (low - 0.5 - mean) / spread)) / 2
    return np.asarray(np.log(np.maximum(share, 0.02)).sum(axis=-1) * _INDEPENDENCE)


class Share(NamedTuple):
    """One of several nearly equal parts of some work.

    Each machine cuts its own share, so what is cut must be numbered by whole-number arithmetic alone.
    """

    number: int
    among: int

    @staticmethod
    def all(among: int) -> list["Share"]:
        return [Share(number, among) for number in range(among)]

    def of(self, size: int) -> slice:
        return slice(size * self.number // self.among, size * (self.number + 1) // self.among)


WHOLE = Share(0, 1)


_WORTH_ORDERING = 2000  # sums in the widest layer
_MOST_SWAP_CELLS = 2_000_000
_RIDGE = 0.15


def narrow_order(sums: Sums) -> list[int]:
    """Return an order of the steps in which the layers stay narrow.

    A layer's width follows the determinant of the covariance of the steps behind it. Steps that move the same
    dimensions together belong on the same side of the middle.
    """
    steps, dimensions = len(sums.steps), sums.dimensions
    if sums.width < _WORTH_ORDERING or steps * dimensions**2 > _MOST_SWAP_CELLS:
        return list(range(steps))
    spreads = step_spreads(sums.steps)
    left = narrow_half(spreads, 64 if sums.width > 100 * _WORTH_ORDERING else 8)
    first, second = np.flatnonzero(left), np.flatnonzero(~left)
    return [
        *first[_slow_growth(spreads[first])].tolist(),
        *second[_slow_growth(spreads[second])][::-1].tolist(),
    ]


def step_spreads(steps: Sequence[Array]) -> Array:
    """Return the covariance of each step's vectors."""
    apart = (step - step.mean(axis=0) for step in steps)
    return np.array([step.T @ step / len(step) for step in apart])


def _ridged(covariance: Array) -> Array:
    return np.asarray(covariance + _RIDGE * np.eye(covariance.shape[-1]))


def narrow_half(spreads: Array, starts: int) -> Array:
    """Mark half of the steps, so that both halves have small determinants. Each try follows a gradient."""
    steps, flat = len(spreads), spreads.reshape(len(spreads), -1)
    scores = np.random.default_rng(0).standard_normal((starts, flat.shape[1])) @ flat.T
    for _ in range(6):
        left = np.zeros(scores.shape, bool)
        np.put_along_axis(left, scores.argsort(axis=1)[:, : steps // 2], True, axis=1)
        sides = _ridged((np.stack([left, ~left]) @ flat).reshape(2, len(left), *spreads.shape[1:]))
        inverses = np.linalg.inv(sides).reshape(2, len(left), -1)
        scores = (inverses[0] - inverses[1]) @ flat.T
    return np.asarray(left[np.logaddexp(*np.linalg.slogdet(sides)[1] / 2).argmin()])


def _slow_growth(spreads: Array) -> list[int]:
    """Order the steps so that the sum widens late, by moving the step that widens it most to the end."""
    waiting, order, total = np.ones(len(spreads), bool), [], spreads.sum(axis=0)
    flat = spreads.reshape(len(spreads), -1)
    for _ in spreads:
        widest = int(np.where(waiting, flat @ np.linalg.inv(_ridged(total)).ravel(), -1).argmax())
        waiting[widest] = False
        total = total - spreads[widest]
        order.append(widest)
    return order[::-1]
