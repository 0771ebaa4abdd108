"""The referee's options as a graph, and the weights that make the true ones likeliest.

An account's weight is the sum over all the ways to it, so a clue is also judged by what it does to later
utterances: this is a conditional random field, fitted to the accounts that the referee really kept.
"""

import math
from array import array
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import pairwise

import numpy as np
import numpy.typing as npt
from scipy import optimize, sparse, special

from voice_mia.referee.following.belief import Option, prior

RIDGE = 1.0
FLUKE = 0.002  # a truth that was less likely than this is put down to chance, and teaches little
FIRM = 1000.0  # how hard a demand pulls, in utterances
MARGIN = 0.25  # of log odds, by which it is met
UNLIKELY = -16.0  # an option below this is left out, unless it is true
# Few games show these, and chance must not turn them round.
NEVER_AGAINST = ("their voice", "another voice", "another voice at all", "after a murmur")
ROOT = 0

Floats = npt.NDArray[np.float64]


class Lattice:
    """Nodes are accounts and edges are options. A step is one utterance."""

    def __init__(self) -> None:
        self.names: dict[str, int] = {}
        self.columns, self.amounts, self.ends = array("H"), array("f"), array("q", [0])
        self.edges = {name: array("q") for name in ("step", "depth", "parent", "child", "true")}
        self.priors = array("f")
        self.steps, self.nodes = 0, ROOT + 1
        self.demands: list[int] = []  # steps in which the truth need only be likelier than not
        self._accounts: dict[Hashable, int] = {}
        self._depth = 0

    def add(
        self,
        options: Sequence[Option],
        truth: Callable[[Option], bool] | None,
        settled: bool,
        aside: bool = False,
    ) -> None:
        """After a `settled` past, all options grow from one account. An `aside` has nothing after it."""
        self._add([(option, 0.0) for option in options], truth, settled, aside)

    def _add(
        self,
        options: Sequence[tuple[Option, float]],
        truth: Callable[[Option], bool] | None,
        settled: bool,
        aside: bool,
    ) -> None:
        depth, children = 0 if settled else self._depth + 1, dict[Hashable, int]()
        for n, (option, shift) in enumerate(options):
            true = bool(truth and truth(option))
            parent = ROOT if settled else self._accounts.get(option.parent.key)
            if parent is None or (option.weight < UNLIKELY and not true and n):
                continue
            child = children.setdefault(option.account.key, self.nodes + len(children))
            for column, value in zip(
                self.edges.values(), (self.steps, depth, parent, child, true), strict=True
            ):
                column.append(value)
            self.priors.append(prior(option.reading) + shift)
            for name, amount in option.clues.items():
                if amount:
                    self.columns.append(self.names.setdefault(name, len(self.names)))
                    self.amounts.append(amount)
            self.ends.append(len(self.columns))
        self.steps, self.nodes = self.steps + 1, self.nodes + len(children)
        if not aside:
            self._accounts, self._depth = children, depth

    def demand(self, options: Sequence[Option], gains: Sequence[float], settled: bool) -> None:
        """That the expected gain is positive: weighed by their sizes, the gains outweigh the losses."""
        counting = [(option, gain) for option, gain in zip(options, gains, strict=True) if abs(gain) > 1e-3]
        gaining = {id(option) for option, gain in counting if gain > 0}
        if 0 < len(gaining) < len(counting):
            self.demands.append(self.steps)
            sized = [(option, math.log(abs(gain))) for option, gain in counting]
            self._add(sized, lambda option: id(option) in gaining, settled, aside=True)

    def close(self) -> "Lattice":
        """It can then be sent to another process."""
        self._accounts = {}
        return self


class Likelihood:
    def __init__(self, lattice: Lattice, names: Sequence[str]) -> None:
        edges = {name: np.asarray(column) for name, column in lattice.edges.items()}
        order = np.argsort(edges["depth"], kind="stable")
        self._step, depth, self._parent, self._child, true = (column[order] for column in edges.values())
        columns = np.array([names.index(name) for name in lattice.names], np.int32)[
            np.asarray(lattice.columns)
        ]
        table = sparse.csr_array(
            (lattice.amounts, columns, np.asarray(lattice.ends, np.int32)), (len(order), len(names))
        )
        self._table, self._priors, self._true = table[order], np.asarray(lattice.priors)[order], true > 0
        bounds = np.searchsorted(depth, np.arange(depth[-1] + 2))
        self._levels = [slice(*pair) for pair in pairwise(bounds)]
        self.columns = columns
        self._nodes, self._steps = lattice.nodes, lattice.steps
        self._demands = np.array(lattice.demands, int)
        self.known = np.bincount(self._step, self._true, lattice.steps) > 0

    def loss(self, weights: Floats) -> tuple[float, Floats]:
        """Minus the log probability of the truth, summed over the utterances, and its slope."""
        scores = self._table @ weights.astype(np.float32) + self._priors
        odds, share = np.exp(scores.astype(float).clip(-100, 100)), np.zeros(len(scores))
        accounts = np.zeros(self._nodes)
        accounts[ROOT] = 1
        for level in self._levels:
            grown = accounts[self._parent[level]] * odds[level] + 1e-300
            _, step = np.unique(self._step[level], return_inverse=True)
            share[level] = grown / np.bincount(step, grown)[step]
            np.add.at(accounts, self._child[level], share[level])
        right = np.where(self.known, np.bincount(self._step, share * self._true, self._steps), 1)
        losses, pull = -np.log((right + FLUKE) / (1 + FLUKE)), self.known * right / (right + FLUKE)
        met = right[self._demands].clip(1e-12, 1 - 1e-12)
        short = (MARGIN - special.logit(met)).clip(min=0)
        losses[self._demands], pull[self._demands] = FIRM / 2 * short**2, FIRM * short / (1 - met)
        slope = pull[self._step] * share * (1 - self._true / right[self._step])
        later = np.zeros(self._nodes)
        for level in reversed(self._levels):
            child = self._child[level]
            slope[level] += later[child] * share[level] / accounts[child]
            np.add.at(later, self._parent[level], slope[level])
        return float(losses.sum()), np.asarray(self._table.T @ slope.astype(np.float32), float)


def fitted(lattices: Sequence[Lattice], start: Mapping[str, float]) -> tuple[dict[str, float], float]:
    """The weights, and their loss for each utterance."""
    names = sorted({name for lattice in lattices for name in lattice.names})
    parts = [Likelihood(lattice, names) for lattice in lattices]
    # Common clues take smaller steps, which makes the search several times shorter.
    counts = sum(np.bincount(part.columns, minlength=len(names)) for part in parts)
    scale = 1 / np.sqrt(1 + counts / 200)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        losses, slopes = zip(*(part.loss(weights) for part in parts), strict=True)
        return float(sum(losses) + RIDGE / 2 * weights @ weights), (sum(slopes) + RIDGE * weights) * scale

    first = np.array([start.get(name, 0.0) for name in names]) / scale
    bounds = [(0 if name.endswith(NEVER_AGAINST) else None, None) for name in names]
    options = {"maxcor": 50, "maxiter": 400, "ftol": 1e-6}
    best = optimize.minimize(loss, first, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    weights = {name: round(float(weight), 3) for name, weight in zip(names, best.x * scale, strict=True)}
    return weights, best.fun / sum(part.known.sum() for part in parts)
