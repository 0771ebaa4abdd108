"""What the rattle of the dice tells at this table. It may be nothing, on felt or beside a kitchen."""

import math
from dataclasses import dataclass, replace

RARELY, MOSTLY = 0.1, 0.9  # no table is more regular
CLAIMS_STAY, OTHERS_STAY = 0.82, 0.92  # of the shares, from one to the next
FADES = 0.5  # with each remark


def faded(shaken: float | None) -> float | None:
    """A rattle after one more remark. It is never quite forgotten."""
    return shaken and max(FADES**4, shaken * FADES)


@dataclass(frozen=True, slots=True)
class Rolling:
    """How often of late the cup had been shaken in the turn, at a claim and at anything else."""

    claims: float = RARELY
    others: float = RARELY

    def after(self, claim: bool, shaken: float | None) -> "Rolling":
        if shaken is None:
            return self
        target = MOSTLY if shaken else RARELY
        if claim:
            return replace(self, claims=target + CLAIMS_STAY * (self.claims - target))
        return replace(self, others=target + OTHERS_STAY * (self.others - target))

    def clues(self, what: str, shaken: float | None) -> dict[str, float]:
        """Their amounts are the log odds for a claim."""
        if shaken is None or self.claims <= self.others:
            return {}
        if not shaken:
            return {f"{what}: no rattle": math.log((1 - self.claims) / (1 - self.others))}
        odds = math.log(self.claims / self.others)
        return {f"{what}: after a rattle": odds, f"{what}: soon after a rattle": odds * shaken}
