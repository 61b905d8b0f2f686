"""Prints `leafscope labels`: the classifier's labels and crops, and each disease's signs."""

import textwrap

from rich.console import Console

from leafscope.classification.hints import crop_among
from leafscope.cli.terminal import escape_controls, print_rows
from leafscope.domain.labels import crop_of
from leafscope.v1.classification_pb2 import DescribeModelResponse

_WIDEST_PROSE = 100


def only_crop(model: DescribeModelResponse, name: str) -> DescribeModelResponse:
    """Keep only one crop's labels in a model's description. `name` may be a common name."""
    crop = crop_among(name, [each.label for each in model.labels])
    return DescribeModelResponse(
        model=model.model,
        passes=model.passes,
        labels=[each for each in model.labels if crop_of(each.label) == crop],
        crops=[each for each in model.crops if each.crop == crop],
    )


def print_catalogue(model: DescribeModelResponse) -> None:
    """Print a table of the labels, a table of the crops, and a paragraph on each disease."""
    print(f"{model.model}; passes: {', '.join(model.passes)}\n")
    print_rows(
        [
            {
                "label": each.label,
                "name": each.display_name,
                "cause": each.cause,
                "pathogen or pest": each.pathogen,
                "lesion area": "yes" if each.lesion_area_applies else "no",
                "answered": "yes" if each.answerable else "never",
            }
            for each in model.labels
        ]
    )
    if model.crops:
        print_rows(
            [
                {"crop": each.crop, "other names": ", ".join(each.other_names)}
                for each in model.crops
            ]
        )
    _print_signs(model)


def _print_signs(model: DescribeModelResponse) -> None:
    console = Console(soft_wrap=True)
    described = [each for each in model.labels if each.signs or each.look_alikes]
    if described:
        console.print("What to look for on the plant (the signs are model-written):")
    for each in described:
        console.print(escape_controls(each.label, "bold"))
        confusions = f"Look-alikes: {', '.join(each.look_alikes)}." if each.look_alikes else ""
        for paragraph in (each.signs, confusions):
            for line in textwrap.wrap(paragraph, min(console.width, _WIDEST_PROSE) - 2):
                console.print(escape_controls(f"  {line}"))
