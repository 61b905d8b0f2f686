"""Sums a comparison up in tables."""

from collections import defaultdict
from collections.abc import Sequence

from leafscope.comparison.changes import NOTABLE_POINTS, Answer, Change, ComparedPhoto
from leafscope.storage.tables import Cells

PHOTO_COLUMNS = (
    *("image_id", "right_label", "change"),
    *("old_label", "new_label", "old_percent", "new_percent"),
)


def photo_row(photo: ComparedPhoto) -> Cells:
    """One photo's cells, for `PHOTO_COLUMNS`."""
    return {
        "image_id": photo.name,
        "right_label": photo.right_label,
        "change": photo.change,
        "old_label": photo.old.label,
        "new_label": photo.new.label,
        "old_percent": photo.old.percent,
        "new_percent": photo.new.percent,
    }


def totals(photos: Sequence[ComparedPhoto], old_title: str, new_title: str) -> list[Cells]:
    """Count each model's answers: a row for each. Right and wrong need a photo's true label."""

    def row(model: str, answers: list[Answer]) -> Cells:
        verdicts = [
            answer.label == photo.right_label
            for answer, photo in zip(answers, photos, strict=True)
            if answer.label and photo.right_label
        ]
        return {
            "model": model,
            "photos": len(photos),
            "answered": sum(bool(each.label) for each in answers),
            "right": verdicts.count(True),
            "wrong": verdicts.count(False),
            "measured": sum(each.percent is not None for each in answers),
        }

    return [
        row(f"old: {old_title}", [each.old for each in photos]),
        row(f"new: {new_title}", [each.new for each in photos]),
    ]


def changed_answers(photos: Sequence[ComparedPhoto]) -> list[Cells]:
    """A row for each way in which answers changed: the most worrying, then the commonest, first."""
    groups = defaultdict[tuple[Change, str, str, str], list[str]](list)
    for photo in photos:
        if change := photo.change:
            groups[change, photo.right_label, photo.old.label, photo.new.label].append(photo.name)
    ordered = sorted(groups.items(), key=lambda x: (list(Change).index(x[0][0]), -len(x[1])))
    return [
        {
            "change": change,
            "photos": len(names),
            "right_label": right_label or "-",
            "old": old or "uncertain",
            "new": new or "uncertain",
            "such_as": names[0],
        }
        for (change, right_label, old, new), names in ordered
    ]


def changed_severities(photos: Sequence[ComparedPhoto]) -> list[Cells]:
    """A row for each photo whose severity came, went or moved notably, the largest move first."""
    return [
        {"photo": each.name, "old_percent": each.old.percent, "new_percent": each.new.percent}
        for each in sorted(photos, key=lambda each: -each.severity_shift)
        if each.severity_shift > NOTABLE_POINTS or each.severity_came_or_went
    ]
