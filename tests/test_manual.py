"""The examples in the manual are true."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from terminal import keypeg

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def pages_with(marker):
    return [pytest.param(page, id=page.name) for page in PAGES if marker in page.read_text(encoding="utf-8")]


@pytest.mark.parametrize("page", pages_with(">>> "))
def test_python_examples(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize("page", pages_with("```console"))
def test_console_examples(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    blocks = "".join(re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))
    for example in blocks.split("$ keypeg ")[1:]:
        command, expected = example.split("\n", 1)
        shown = keypeg(*shlex.split(command), cwd=tmp_path, status=10 * ("--competition" in command)).stdout
        assert doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS), shown


@pytest.mark.parametrize("page", pages_with("]("))
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
