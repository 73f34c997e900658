"""The docs' examples run, their links lead somewhere, and the reference pages are current."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))
RELEASED = sorted((ROOT / "tests/saved/e6bf029/examples").glob("*.md"))
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.S | re.M)
INSTALLS = {"new-model.md"}  # test_plug_in.py follows that one


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8")) if page.exists() else []


def _has_examples(page):
    kinds = {kind for kind, _, _ in blocks(page)}
    return bool(kinds & {"sh", "python"}) and page.name not in INSTALLS


@pytest.mark.parametrize("page", [*filter(_has_examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    run_examples(page, tmp_path)


@pytest.mark.parametrize("page", [*filter(_has_examples, RELEASED)], ids=lambda page: page.name)
def test_the_examples_of_the_first_release_still_run(page, tmp_path):
    """A page is run only if today's lacks one of its blocks, or has them in another order."""
    today = iter(blocks(ROOT / "docs" / page.name))
    if not all(block in today for block in blocks(page)):
        run_examples(page, tmp_path)


def run_examples(page, folder):
    """`sh` and `python` blocks run in order in one folder. A block with a title is a file."""
    if not shutil.which("bash"):
        pytest.skip("needs bash")
    if "eSpeak" in page.read_text("utf-8") and not shutil.which("espeak-ng"):
        pytest.skip("needs eSpeak NG")
    acorns = 'acorns() { "$PYTHON" -m agent "$@"; }\n'
    env = os.environ | {"PYTHON": sys.executable, "PYTHONPATH": str(ROOT)}
    env["ACORNS_CACHE"] = str(folder / ".cache")
    steps = []
    for kind, title, code in blocks(page):
        if title:
            (folder / title).parent.mkdir(parents=True, exist_ok=True)
            (folder / title).write_text(code, "utf-8")
        elif kind == "python" and steps and steps[-1][0] == sys.executable:
            steps[-1][-1] += code
        elif kind == "python":
            steps.append([sys.executable, "-c", code])
        elif kind == "sh":
            steps.append(["bash", "-euo", "pipefail", "-c", acorns + code])
    for step in steps:
        done = subprocess.run(
            step, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{step[-1]}\n{done.stderr}"


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / (path or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_reference_pages_are_current():
    for name, make in runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["PAGES"].items():
        found = (ROOT / "docs" / name).read_text("utf-8")
        assert found == make(), "run: python docs/make_reference.py"
