"""Warns when a user's grading rules will not be used, which is usually a typing mistake."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import typer

from leafscope.domain.labels import crop_of
from leafscope.severity.rules import ANY_LABEL, Rule, Rules


def warn_of_unreachable_rules(path: Path, rules: Rules, labels: Sequence[str]) -> None:
    """Warn of each rule for a label or crop that the classifier never gives."""
    named = {label for rule in rules.own for label in rule.labels}
    for stray in sorted(named - {*labels, *map(crop_of, labels), ANY_LABEL}):
        typer.echo(f"warning: {path} grades {stray}, which the model never gives", err=True)


def warn_of_unused_rules(path: Path, rules: Rules, used: Rule) -> None:
    """Warn if `--label` and `--method` select a shipped rule, and none of the user's."""
    if used not in rules.own:
        own = rules.own[0]
        typer.echo(
            f"warning: no rule in {path} fits, so {used.name} is used; for {own.name!r}, give "
            f"--label {shlex.quote(own.labels[0])} --method {own.methods[0]}",
            err=True,
        )
