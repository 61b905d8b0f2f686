"""The pages of the manual, and the code blocks and commands in them."""

import re
import shlex

from drawing import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(language, pages=PAGES):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [block for page in pages for block in pattern.findall(page.read_text())]


def commands(program, pages=PAGES):
    lines = "".join(blocks("sh", pages)).replace("\\\n", " ").splitlines()
    return [
        shlex.split(line.removesuffix(" &"), comments=True)
        for line in lines
        if line.startswith(f"{program} ")
    ]
