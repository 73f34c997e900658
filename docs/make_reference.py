"""Write settings.md and commands.md from the code: `python docs/make_reference.py`."""

import json
from pathlib import Path
from typing import Annotated, Literal, get_args, get_origin

import typer
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from agent.cli import app
from agent.config import LearnerConfig
from agent.lab.experiments.design import Design
from agent.lab.fitting.plan import Plan
from agent.scenario import Scenario
from processes.concepts import CONCEPTS
from processes.credit import RULES
from processes.gates import GATES
from processes.gates.base import GateConfig
from processes.registry import MODELS

NAMED = {"model": MODELS, "gate": GATES, "concepts": CONCEPTS, "credit": RULES}
BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
MADE = "`python docs/make_reference.py` makes this page from the code."


def _within(annotation):
    """The annotation and all that it is made of."""
    yield annotation
    if get_origin(annotation) is not Literal:
        for part in get_args(annotation)[: 1 if get_origin(annotation) is Annotated else None]:
            yield from _within(part)


def _shown(value):
    text = json.dumps(to_jsonable_python(value), ensure_ascii=False).replace('"', "")
    return f"`{text if len(text) <= 40 else text[:36] + ' …'}`" if text else ""


def _keys(settings, prefix="", defaults=None, skip=(), seen=None):
    """A table row for each key. A top-level section that comes again is referred to."""
    seen = seen or {
        field.annotation: prefix + name for name, field in settings.model_fields.items()
    }
    for name, field in settings.model_fields.items():
        if name in skip:
            continue
        key, parts = prefix + (field.alias or name), list(_within(field.annotation))
        required = defaults is None and field.is_required()
        default = None if required else field.get_default(call_default_factory=True)
        default = getattr(defaults, name, default)
        inner = [part for part in parts if isinstance(part, type) and issubclass(part, BaseModel)]
        named = not prefix and name in NAMED
        allowed = [
            *(NAMED[name].built_in if named else ()),
            *(str(v) for part in parts if get_origin(part) is Literal for v in get_args(part)),
            *(
                f"{sign} {getattr(bound, limit):g}"
                for bound in field.metadata
                for limit, sign in BOUNDS.items()
                if hasattr(bound, limit)
            ),
        ]
        section = isinstance(default, BaseModel)
        shown = "required" if required else "" if section else _shown(default)
        shown = _shown(default.name) if named else shown
        meaning = field.description or ""
        if inner and not section and inner[0] in seen:
            meaning += f" Its keys are as in `{seen[inner[0]]}`."
            inner = []
        if meaning or not inner:
            yield f"| `{key}` | {shown} | {', '.join(allowed)} | {meaning.replace('|', '/')} |"
        if inner and not named:
            item = ".N" if any(get_origin(part) in (tuple, list) for part in parts) else ""
            item = ".NAME" if any(get_origin(part) is dict for part in parts) else item
            yield from _keys(inner[0], f"{key}{item}.", default if section else None, (), seen)


def _table(title, rows):
    rows = list(rows)
    head = ["| key | default | values | meaning |", "| --- | --- | --- | --- |"]
    return [f"## {title}", "", *(head + rows if rows else ["It has no keys of its own."]), ""]


def settings_page():
    lines = [
        "# Settings",
        "",
        "These are the keys of a scenario file and of `--set KEY=VALUE`. `acorns learn` and",
        "`Learner(...)` take the learner's. `N` is a place in a list, from 0. `model: nmf` is",
        f"short for `model: {{name: nmf}}`.\n{MADE}",
        "",
        *_table("The world", _keys(Scenario, skip=LearnerConfig.model_fields)),
        *_table("The learner", _keys(LearnerConfig)),
        *_table("Every gate", _keys(GateConfig, "gate.", skip=["name"])),
    ]
    for key, registry in NAMED.items():
        for name in registry.built_in:
            config = registry.find(name).Config
            shared = [
                field
                for field, info in GateConfig.model_fields.items()
                if key == "gate" and config.model_fields[field].default == info.default
            ]
            lines += _table(f"`{key}: {name}`", _keys(config, f"{key}.", skip=["name", *shared]))
    lines += _table("An experiment's file", _keys(Design))
    lines += _table("A fit's file", _keys(Plan))
    return "\n".join(lines)


def _commands(command, name):
    if hasattr(command, "commands"):
        for word, inner in command.commands.items():
            yield from _commands(inner, f"{name} {word}")
        return
    yield from (f"## `{name}`", "", " ".join(command.help.split()), "")
    if command.params:
        yield from ("| argument | default | meaning |", "| --- | --- | --- |")
        for one in command.params:
            option = one.opts[0].startswith("-")
            spelt = one.opts[0] if option else (one.metavar or one.name).upper()
            default = "required" if one.required else _shown(one.default or "")
            yield f"| `{spelt}` | {default} | {(one.help or '').replace('|', '/')} |"
        yield ""


def commands_page():
    lines = [
        "# Commands",
        "",
        "`python -m agent` is `acorns`, and `python -m agent.run` is `acorns run`. A mistake in",
        f"the input gives one message on stderr and a non-zero status.\n{MADE}",
        "",
    ]
    return "\n".join([*lines, *_commands(typer.main.get_command(app), "acorns")])


PAGES = {"settings.md": settings_page, "commands.md": commands_page}

if __name__ == "__main__":
    for page, make in PAGES.items():
        Path(__file__).with_name(page).write_text(make(), encoding="utf-8")
