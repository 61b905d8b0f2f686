"""Combines the classifications of a photo's leaves into one result for the photo."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from leafscope.domain.findings import Doubt, Finding, Outcome

# A photo is diseased if any leaf is, and healthy only if all are.
_PRECEDENCE = (Outcome.DISEASED, Outcome.UNCERTAIN, Outcome.NO_LEAF, Outcome.HEALTHY)


def leading_leaf(findings: Sequence[Finding]) -> int:
    """The index of the leaf whose result is reported as the photo's.

    Among the leaves with the most serious outcome, it is the most confident one of the commonest
    label.
    """
    gravest = min((each.outcome for each in findings), key=_PRECEDENCE.index)
    candidates = [index for index, each in enumerate(findings) if each.outcome == gravest]
    votes = Counter(findings[index].predictions[0].label for index in candidates)

    def standing(index: int) -> tuple[bool, int, float]:
        best = findings[index].predictions[0]
        return findings[index].sure_diseased, votes[best.label], best.probability

    return max(candidates, key=standing)


def summed_up(findings: Sequence[Finding]) -> Finding:
    """Combine the findings of a photo's leaves, given in reading order, into one."""
    if len(findings) == 1:
        return findings[0]
    leading = findings[index := leading_leaf(findings)]
    crops = {each.sure_crop for each in findings} - {""}
    return replace(
        leading,
        reason=leading.reason and f"Leaf {index + 1}: {leading.reason}",
        passes=max((each.passes for each in findings), key=len),
        sure_crop=leading.sure_crop if len(crops) == 1 or not leading.doubt else "",
        sure_diseased=any(each.sure_diseased for each in findings),
    )


def among_other_leaves(finding: Finding) -> Finding:
    """Change "no leaf" to "uncertain", for a leaf that is one of several in its photo.

    "No leaf" would read as if the whole photo had none.
    """
    if finding.outcome != Outcome.NO_LEAF:
        return finding
    return replace(
        finding,
        outcome=Outcome.UNCERTAIN,
        doubt=Doubt.UNFAMILIAR,
        reason="The classifier does not recognise this as a leaf. Check the overlay.",
    )
