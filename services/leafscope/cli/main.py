"""The entry point of the `leafscope` command: registers its subcommands and prints errors.

Each subcommand imports its libraries only when it runs, so that `--help` is instant.
"""

import errno
import io
import os
import sys
from importlib.metadata import entry_points, version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from leafscope.cli import augment, compare, photos, resources, serve, survey
from leafscope.config.libraries import allow_large_photos, configure_libraries
from leafscope.errors import InvalidInputError, LeafscopeError, SetupError

_OWN_COMMANDS = (
    photos.diagnose,
    photos.severity,
    photos.explain,
    photos.labels,
    augment.augment,
    survey.survey,
    compare.compare,
    serve.serve,
)


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except LeafscopeError as error:
            _print_error(str(error))
            raise typer.Exit(
                2 if isinstance(error, InvalidInputError | SetupError) else 1
            ) from error
        except OSError as error:
            if error.errno in (None, errno.EPIPE):  # Typer ends quietly on a closed pipe.
                raise
            place = f"{error.filename}: " if error.filename else ""
            _print_error(f"{place}{error.strerror}")
            _drop_unwritable_output()
            raise typer.Exit(1) from error


def _print_error(message: str) -> None:
    from leafscope.cli.terminal import print_note

    print_note(f"error: {message}")


def _drop_unwritable_output() -> None:
    """Discard output that cannot be written, or Python would report it again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


app = typer.Typer(
    cls=_Commands,
    help="Crop, disease, lesioned share and stage from a photo of a leaf.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(version("leafscope"))
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file's name may have letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    configure_libraries()
    if context.invoked_subcommand in [command.__name__ for command in _OWN_COMMANDS]:
        resources.prepare()
    allow_large_photos()


for _command in _OWN_COMMANDS:
    app.command()(_command)
for _entry in entry_points(group="leafscope.commands"):
    if isinstance(_found := _entry.load(), typer.Typer):
        app.add_typer(_found, name=_entry.name)
    else:
        app.command(_entry.name)(_found)
