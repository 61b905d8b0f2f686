"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Paths = Annotated[
    list[str], Argument(metavar="PATH...", help="Photos, or folders to search recursively.")
]
Json = Annotated[bool, Option("--json", help="Print one line of JSON for each result.")]
Csv = Annotated[
    Path | None, Option(dir_okay=False, help="Also write the results to this CSV file.")
]
Overlay = Annotated[
    Path | None, Option(file_okay=False, help="Draw each measured leaf's lesions into this folder.")
]
Crop = Annotated[str, Option(metavar="NAME", help="The crop, if you know it, such as maize.")]
Server = Annotated[
    str | None,
    Option(
        metavar="HOST:PORT",
        envvar="LEAFSCOPE_SERVER",
        help="Call a server, with LEAFSCOPE_API_KEY and LEAFSCOPE_SERVER_TLS if they are set.",
    ),
]
Classifier = Annotated[
    Path | None,
    Option(metavar="BUNDLE", envvar="LEAFSCOPE_CLASSIFIER", help="Use your own classifier."),
]
Segmenter = Annotated[
    Path | None,
    Option(metavar="BUNDLE", envvar="LEAFSCOPE_SEGMENTER", help="Use your own segmenter."),
]
Generator = Annotated[
    Path | None,
    Option(metavar="BUNDLE", envvar="LEAFSCOPE_GENERATOR", help="Use your own DCGAN generator."),
]
StyleNetwork = Annotated[
    Literal["vgg16", "vgg19"],
    Option(envvar="LEAFSCOPE_STYLE_NETWORK", help="Whose features style transfer compares."),
]
Size = Annotated[
    int, Option(help="The new photos' longer side, in pixels; 32 to 1024, or 0 to keep it.")
]
Steps = Annotated[int, Option(help="Steps of style transfer for each photo; 0 means 20.")]
RuleFile = Annotated[
    Path | None,
    Option(metavar="FILE", envvar="LEAFSCOPE_RULES", help="Grade with your own rules first."),
]
