"""The `diagnose`, `severity`, `explain` and `labels` commands."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Exit, Option

from leafscope.cli import options


def diagnose(
    paths: options.Paths,
    crop: options.Crop = "",
    fast: Annotated[bool, Option("--fast", help="Stop after the quick pass.")] = False,
    one_plant: Annotated[
        bool, Option("--one-plant", help="Give one answer for up to ten photos of one plant.")
    ] = False,
    region: options.Region = "",
    dpi: options.Dpi = None,
    reference_cm2: options.ReferenceArea = None,
    as_json: options.Json = False,
    csv: options.Csv = None,
    leaves_csv: options.LeavesCsv = None,
    lesions_csv: options.LesionsCsv = None,
    resume: options.Resume = False,
    overlay: options.Overlay = None,
    masks: options.Masks = None,
    server: options.Server = None,
    finder: options.Finder = None,
    classifier: options.Classifier = None,
    segmenter: options.Segmenter = None,
    rules: options.RuleFile = None,
) -> None:
    """Name each leaf's crop and disease, and measure and grade its lesions."""
    from leafscope.classification.hints import crop_among
    from leafscope.cli import layouts, rule_warnings
    from leafscope.cli.batch import Batch, Outputs
    from leafscope.cli.measuring_options import measuring_options
    from leafscope.cli.plant import report_plant
    from leafscope.cli.run_settings import run_settings
    from leafscope.client import Client
    from leafscope.errors import InvalidInputError
    from leafscope.severity.rules import Rules

    if one_plant and resume:
        raise InvalidInputError("--one-plant needs all its photos at once; leave out --resume")
    outputs = Outputs(
        as_json=as_json,
        csv=csv,
        leaves_csv=leaves_csv,
        lesions_csv=lesions_csv,
        overlay=overlay,
        masks=masks,
        resume=resume,
    )
    request = {"fast": fast, **measuring_options(region, dpi, reference_cm2, outputs)}
    batch, rulebook = Batch(paths, layouts.DIAGNOSIS, outputs), Rules(rules)
    bundles: dict[str, Any] = {"finder": finder, "classifier": classifier, "segmenter": segmenter}
    with Client(server, rules=rules, **bundles) as client:
        if crop or rules:
            labels = [each.label for each in batch.retries.run(client.describe_model).labels]
            crop = crop and crop_among(crop, labels)
            if rules:
                rule_warnings.warn_of_unreachable_rules(rules, rulebook, labels)
        request["crop"] = crop
        settings = run_settings("diagnose", request, bundles, rulebook, server)
        if one_plant:
            report_plant(
                batch, partial(client.diagnose_plant, **request), settings, as_json=as_json
            )
        else:
            batch.run(partial(client.diagnose, **request), settings)
    raise Exit(batch.exit_status)


def severity(
    paths: options.Paths,
    label: Annotated[
        str,
        Option(
            "--label", "--crop", help="crop/condition or a crop. It only picks the grading rule."
        ),
    ] = "",
    method: Annotated[str, Option(help="network, paper-threshold or otsu.")] = "network",
    rules: options.RuleFile = None,
    region: options.Region = "",
    dpi: options.Dpi = None,
    reference_cm2: options.ReferenceArea = None,
    as_json: options.Json = False,
    csv: options.Csv = None,
    leaves_csv: options.LeavesCsv = None,
    lesions_csv: options.LesionsCsv = None,
    resume: options.Resume = False,
    overlay: options.Overlay = None,
    masks: options.Masks = None,
    from_masks: Annotated[
        Path | None,
        Option(
            exists=True,
            file_okay=False,
            help="Measure your own finished masks in this folder, as they are, with no model.",
        ),
    ] = None,
    server: options.Server = None,
    finder: options.Finder = None,
    segmenter: options.Segmenter = None,
) -> None:
    """Measure and grade the lesions on leaves of any crop."""
    from leafscope.cli import layouts, rule_warnings
    from leafscope.cli.batch import Batch, Outputs, PhotoOrPage
    from leafscope.cli.finished_masks import measure_by_masks
    from leafscope.cli.measuring_options import measuring_options
    from leafscope.cli.run_settings import run_settings
    from leafscope.client import Client
    from leafscope.errors import InvalidInputError
    from leafscope.messages.measurements import regrade
    from leafscope.severity.methods import DEFAULT_METHOD, method_named
    from leafscope.severity.rules import Rules
    from leafscope.v1.severity_pb2 import MeasureResponse

    outputs = Outputs(
        as_json=as_json,
        csv=csv,
        leaves_csv=leaves_csv,
        lesions_csv=lesions_csv,
        overlay=overlay,
        masks=masks,
        resume=resume,
    )
    request: dict[str, Any] = {
        "label": label,
        "method": method_named(method),
        **measuring_options(region, dpi, reference_cm2, outputs),
    }
    rulebook = Rules(rules)
    rule = rulebook.find(label, request["method"])
    if rules:
        rule_warnings.warn_of_unused_rules(rules, rulebook, rule)
    batch = Batch(paths, layouts.SEVERITY, outputs)
    if from_masks:
        if region or reference_cm2 or masks or resume or request["method"] != DEFAULT_METHOD:
            raise InvalidInputError(
                "--from-masks measures each mask whole and as it is; leave out --region, "
                "--reference-cm2, --masks, --method and --resume"
            )
        measure_by_masks(batch, from_masks, rule, request)
        raise Exit(batch.exit_status)
    bundles: dict[str, Any] = {"finder": finder, "segmenter": segmenter}
    # A rule file is applied here, so that it holds against a server too, which needs no label then.
    sent: dict[str, Any] = {**request, "label": "" if rules else label}

    def measure(photo: PhotoOrPage) -> MeasureResponse:
        result = client.measure(photo, **sent)
        if rules:
            regrade(result, rule)
        return result

    with Client(server, **bundles) as client:
        batch.run(measure, run_settings("severity", request, bundles, rulebook, server))
    raise Exit(batch.exit_status)


def explain(
    paths: options.Paths,
    overlay: Annotated[
        Path, Option("--overlay", "--out", file_okay=False, help="Draw the maps into this folder.")
    ] = Path("overlays"),
    crop: options.Crop = "",
    method: Annotated[
        Literal["attention", "occlusion"] | None,
        Option(help="By default attention, if the model has it. The paper's occlusion is slower."),
    ] = None,
    as_json: options.Json = False,
    server: options.Server = None,
    classifier: options.Classifier = None,
) -> None:
    """Draw a map of the parts of each photo that the classifier looks at."""
    from leafscope.classification.hints import crop_among
    from leafscope.cli import layouts
    from leafscope.cli.batch import Batch, Outputs
    from leafscope.client import Client

    batch = Batch(paths, layouts.EXPLANATION, Outputs(as_json=as_json, overlay=overlay))
    with Client(server, classifier=classifier) as client:
        if crop:
            model = batch.retries.run(client.describe_model)
            crop_among(crop, [each.label for each in model.labels])
        batch.run(partial(client.explain, crop=crop, method=method or ""))
    raise Exit(batch.exit_status)


def labels(
    crop: Annotated[str, Option(metavar="NAME", help="List only this crop's labels.")] = "",
    as_json: options.Json = False,
    server: options.Server = None,
    classifier: options.Classifier = None,
) -> None:
    """List the classifier's crops and labels, with each disease's cause, signs and look-alikes."""
    from leafscope.cli.catalogue import only_crop, print_catalogue
    from leafscope.cli.display import print_json
    from leafscope.client import Client

    with Client(server, classifier=classifier) as client:
        model = client.describe_model()
    (print_json if as_json else print_catalogue)(only_crop(model, crop) if crop else model)
