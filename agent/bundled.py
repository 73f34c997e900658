"""The scenarios and experiments that come with the package, found by name."""

import shutil
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stores.support.errors import InputError

if TYPE_CHECKING:
    from agent.io.yaml_file import Overrides
    from agent.scenario import Scenario

FOLDER = Path(__file__).resolve().parent.parent / "scenarios"


def bundled() -> dict[str, Path]:
    """Each file by its name. A corpus's own folder holds a recipe, which is neither."""
    files = sorted(FOLDER.rglob("*.yaml"))
    return {path.stem: path for path in files if not (path.parent / "manifest.csv").exists()}


def find(name: Path | str) -> Path:
    """The user's own file if there is one, and otherwise the bundled one of that name."""
    if (path := Path(name)).is_file():
        return path
    known = bundled()
    for file in known.values():
        if path in (Path(file.stem), file.relative_to(FOLDER).with_suffix("")):
            return file
    nearest = "".join(f" Did you mean {near}?" for near in get_close_matches(path.stem, known, 1))
    raise InputError(
        f"{path}: is not a file, nor the name of a bundled scenario.{nearest} "
        "`acorns new` lists them."
    )


def load_scenario(name: Path | str, overrides: "Overrides" = ()) -> "Scenario":
    """A scenario's file or bundled name, or a manifest, to be taught with the default settings."""
    from agent.corpora.manifest import MANIFEST_SUFFIXES
    from agent.io.yaml_file import parse
    from agent.scenario import Scenario

    path = find(name)
    if path.suffix.lower() in MANIFEST_SUFFIXES:
        return parse({"corpus": path}, Scenario, overrides)
    return Scenario.load(path, overrides)


def copy_bundled(source: Path, folder: Path) -> Path:
    """Copy a bundled file, and all that it refers to, so that its paths still hold."""
    from agent.io.yaml_file import read

    target = folder / source.relative_to(FOLDER)
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    if source.name == "manifest.csv":
        shutil.copytree(
            source.parent, target.parent, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
    elif source.suffix == ".yaml":
        for text in _texts(read(source)):
            if text.endswith((".yaml", ".csv")):
                copy_bundled((source.parent / text).resolve(), folder)
    return target


def _texts(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _texts(item)
