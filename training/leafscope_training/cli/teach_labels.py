"""The command that teaches the classifier labels. It imports what it needs only when it runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

if TYPE_CHECKING:
    from leafscope_training.teaching.labels import TaughtClassifier

_MISLABELLED_FROM = 0.8
"""A photo looks mislabelled where another label is at least this likely."""


def labels(
    folder: Annotated[
        Path,
        Argument(
            metavar="FOLDER",
            help="Folders of photos by label, or a table such as a corrected `diagnose --csv`.",
        ),
    ],
    out: Annotated[Path, Option(metavar="BUNDLE", help="The folder to write the classifier to.")],
    crop: Annotated[str, Option(metavar="NAME", help="The crop, for labels that omit it.")] = "",
    start: Annotated[
        Path | None,
        Option("--from", metavar="BUNDLE", help="Start from this classifier, not the shipped one."),
    ] = None,
) -> None:
    """Add your crops or diseases to the classifier, or adapt its labels to your own photos."""

    from leafscope.cli.terminal import print_note, print_rows
    from leafscope_training.evaluation.classifier import report_on
    from leafscope_training.teaching.checking import PRECISION
    from leafscope_training.teaching.labels import teach_labels
    from leafscope_training.teaching.photos import photos_to_teach

    photos, faults = photos_to_teach(folder, crop)
    for fault in faults:
        print_note(f"left out: {fault}")
    print_note(f"Teaching with {len(photos)} photos. This takes about a minute.")
    result = teach_labels(photos, out, start)

    echo("Each photo was diagnosed by a fit that left its leaf out:\n")
    print_rows(_reached(result), 0)
    manifest = result.bundle.manifest
    taught = {photo.label for photo in photos}
    if weak := [x.label for x in manifest.labels if x.label in taught and not x.answerable]:
        echo(
            f"Not proved, so only offered as uncertain: {', '.join(weak)}. Check their photos' "
            "labels, and add about 20 more leaves of each.\n"
        )
    if manifest.figures.get("right_when_answered", 1) < PRECISION:
        echo(f"Under {PRECISION:.0%} of the answers were right. Do not rely on it yet.\n")
    if suspects := _mislabelled(result):
        echo("These look mislabelled. Check them, and teach again if any is:\n")
        print_rows(suspects, 2)
    # It shows the photos, so it stays outside the bundle, which may be passed on.
    report = out.resolve().with_name(f"{out.resolve().name}-report")
    names = [each.label for each in manifest.labels]
    report_on(result.cases, names).write(manifest.title, "cross-validation", report)
    step = f"use {manifest.title} with: --classifier {out}"
    if len(weak) == len(taught):
        step = f"add photos and teach again: {manifest.title} cannot answer with these labels yet"
    echo(f"Look at {report.name}/report.html, then {step}")


def _reached(result: TaughtClassifier) -> list[dict[str, object]]:
    from leafscope_training.evaluation.scores import is_right

    rows: list[dict[str, object]] = []
    for label in (*sorted({case.photo.label for case in result.cases}), "all"):
        cases = [case for case in result.cases if label in (case.photo.label, "all")]
        answers = [is_right(case) for case in cases if not case.plain.doubt]
        rows.append(
            {
                "label": label,
                "is": "" if label == "all" else "new" if label in result.new else "adapted",
                "photos": len(cases),
                "best_guess_right_percent": 100 * sum(map(is_right, cases)) / len(cases),
                "answered_percent": 100 * len(answers) / len(cases),
                "answers_right_percent": 100 * sum(answers) / len(answers) if answers else None,
            }
        )
    return rows


def _mislabelled(result: TaughtClassifier) -> list[dict[str, object]]:
    guesses = [(case.photo, case.plain.predictions[0]) for case in result.cases]
    return [
        {
            "photo": str(photo.path),
            "labelled": photo.label,
            "looks_like": best.label,
            "probability": best.probability,
        }
        for photo, best in sorted(guesses, key=lambda each: -each[1].probability)
        if best.label != photo.label and best.probability >= _MISLABELLED_FROM
    ]
