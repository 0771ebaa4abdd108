"""Simple ways in which people claim and doubt. A person is taken for a blend of them."""

import numpy as np

from voice_mia.game import dice
from voice_mia.strategy.equilibrium import Play
from voice_mia.strategy.tree import Floats, Tree

STRAY = 0.01  # nobody keeps to a style without fail
WHIM = 0.35


def claiming(tree: Tree) -> list[Floats]:
    """[c, s, d] each: what to do with a roll that is high enough, paired with what to do with any other."""
    claims = _legal_claims(tree)
    own = claims * _is_roll(tree)
    truthful = claims * tree.true[:, None, :]
    above_roll = claims * (own.cumsum(0) > own)
    surrender = tree.legal[:, :, None] - claims
    raises = claims * _raises(tree)[:, :, None]
    bluffs = [_from_lowest(raises, fall) for fall in (0, 0.5, 0.8, 1)]
    good_rolls = [own, _from_lowest(truthful, 0), _from_lowest(truthful, 1), _from_lowest(above_roll, 0.5)]
    # Some people never claim less than a favourite value.
    floors = [raises * (np.indices(claims.shape)[0] >= c) for c in range(2, len(tree.claims))]
    pure = [
        *(_first_of(tree, good, bad) for good in good_rolls for bad in (*bluffs, surrender)),
        *(_first_of(tree, bluff) for bluff in bluffs),
        *(_first_of(tree, own * floor, _from_lowest(floor, 0), own, bluffs[0]) for floor in floors),
    ]
    return [(1 - STRAY) * style + STRAY * _first_of(tree) for style in pure]


def doubting(tree: Tree) -> list[Floats]:
    """[c, s] each: from some claim upwards, and so in a blend any readiness that grows with the claim."""
    place = np.indices(tree.legal.shape)[0]
    lowest_raise = _raises(tree).cumsum(0) == 1
    rules = [*(place >= c for c in range(1, len(tree.claims) + 2)), lowest_raise, ~lowest_raise]
    return [np.where(tree.final[:, None], 1, np.where(rule, 1 - STRAY, STRAY)) for rule in rules]


def beginner(tree: Tree) -> Play:
    """Often claims more than a good roll, and doubts on a whim whatever could be a lie."""
    claims = _legal_claims(tree)
    own, hidden = claims * _is_roll(tree), claims * ~tree.final[:, None, None]
    honest = (own, _from_lowest(hidden, 0.8), tree.legal[:, :, None] - claims)
    boast = _from_lowest(hidden * (own.cumsum(0) > own), 0.8)
    doubts = np.where(tree.final, 1, WHIM * ~tree.true.all(1))
    return Play(
        (1 - WHIM) * _first_of(tree, *honest) + WHIM * _first_of(tree, boast, *honest),
        doubts[:, None] * tree.legal,
    )


def _legal_claims(tree: Tree) -> Floats:
    claimed = np.array([value is not None for value in tree.values])
    return np.repeat((tree.legal & claimed[:, None])[:, :, None], len(dice.VALUES), axis=2).astype(float)


def _raises(tree: Tree) -> Floats:
    """[c, s], without the low values that some rules let a player show on top of any claim."""
    return np.tril(tree.legal).astype(float)


def _is_roll(tree: Tree) -> Floats:
    return np.array([[[value == roll for roll in dice.VALUES]] for value in tree.values], float)


def _from_lowest(allowed: Floats, fall: float) -> Floats:
    """Each allowed claim weighs `fall` times the one below."""
    weights: Floats = allowed * fall ** (allowed.cumsum(0) - allowed)
    return weights


def _first_of(tree: Tree, *choices: Floats) -> Floats:
    """The first of the choices that offers a move, or else any move, as chances."""
    weights = tree.legal[:, :, None] * np.ones(len(dice.VALUES))
    for choice in reversed(choices):
        weights = np.where(choice.any(0), choice, weights)
    chances: Floats = weights / weights.sum(0)
    return chances
