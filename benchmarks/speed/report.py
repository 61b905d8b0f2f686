"""Formats the benchmark's tables, and writes them into docs/speed.md."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.speed.environments import ROOT
from leafscope.execution.parallel import usable_cores
from leafscope.storage.outputs import atomic_write

PAGE = ROOT / "docs" / "speed.md"
_VECTORS = ("avx2", "avx512f", "avx_vnni", "avx512_vnni", "amx_int8", "asimd", "asimddp", "i8mm")


def publish(heading: str, results: str) -> None:
    """Print the results, and put them in the page in place of what stands under this heading."""
    section = f"### {heading}\n\nOn {_processor()}.\n\n{results}\n"
    print(section, flush=True)
    before, found, rest = PAGE.read_text().partition(f"### {heading}\n")
    if not found:
        raise LookupError(f"{PAGE} has no heading {heading!r}")
    later = re.search(r"\n#+ .*", rest, re.DOTALL)
    with atomic_write(PAGE) as draft:
        draft.write_text(before + section + (later[0] if later else ""))


def number(value: float) -> str:
    """Format a rate or a time with no more digits than a timing can support."""
    return f"{value:.{2 if value < 1 else 1 if value < 100 else 0}f}"


def table(titles: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    """Format a Markdown table. Columns after the first `text_columns` are aligned right."""
    rule = ["---"] * text_columns + ["---:"] * (len(titles) - text_columns)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (titles, rule, *rows))


def _processor() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", facts)
    vectors = ", ".join(each.upper() for each in _VECTORS if each in facts.split())
    return f"{usable_cores()} cores of an {name[1] if name else 'Arm processor'}, with {vectors}"
