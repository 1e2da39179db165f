"""Writes reference.md from the model's declarations. A test checks that it is current.

uv run python docs/make_reference.py
"""

from pathlib import Path
from typing import Literal, get_args, get_origin

from bandit_desktop import Experiment, arms, bandits, feedback, goals, policies, studies
from bandit_desktop.model.spec import Kind, Spec, hints, leaf_types

PAGE = Path(__file__).with_name("reference.md")
FAMILIES = {
    "Goals": goals.Goal,
    "Bandits": bandits.Bandit,
    "Arms": arms.Distribution,
    "Feedback stages": feedback.Stage,
    "Policies": policies.Policy,
    "Studies": studies.Study,
}
PARTS = bandits.State, bandits.Phase, studies.Axis, studies.FeedbackOption
BOUNDS = {"gt": "> {}", "ge": "≥ {}", "lt": "< {}", "le": "≤ {}", "max_length": "at most {} long"}
HEAD = """# Reference

Every setting of an experiment file. `docs/make_reference.py` writes this page from the model.
[The experiment file](file-format.md) defines the measures and the symbols.
"""


def choices(annotation):
    if get_origin(annotation) is Literal:
        return [f'`"{word}"`' for word in get_args(annotation)]
    return [word for part in get_args(annotation) for word in choices(part)]


def allowed(field):
    types = leaf_types(field.annotation)
    names = {float: "number", int: "whole number", bool: "true or false", str: "text"}
    words = [names[kind] for kind in types if kind in names] + choices(field.annotation)
    words += [kind.__name__ for kind in types if isinstance(kind, type) and issubclass(kind, Spec)]
    limits = [
        template.format(f"{getattr(item, name):,.12g}")
        for item in field.metadata
        for name, template in BOUNDS.items()
        if hasattr(item, name)
    ]
    return ", ".join([("list of " if ... in types else "") + " or ".join(words), *limits])


def default(field):
    if field.is_required():
        return "required"
    if field.default in (None, "", ()):
        return hints(field).unset or "none"
    if isinstance(field.default, tuple):
        return "; ".join(option.label.lower() for option in field.default)
    return (
        f"{field.default:,.8g}"
        if type(field.default) in (int, float)
        else str(field.default).lower()
    )


def table(spec, without=()):
    rows = [
        f"| `{name}` | {allowed(field)} | {default(field)} | {field.description or field.title} |"
        for name, field in spec.model_fields.items()
        if name not in without and not hints(field).hidden
    ]
    return (
        ["\n".join(["| Setting | Takes | Default | Meaning |", "|---|---|---|---|", *rows])]
        if rows
        else []
    )


def entry(kind: type[Kind], family):
    yield f"### `{kind.kind}`: {kind.title}"
    yield kind.help()
    if family is policies.Policy:
        yield from (f"```math\n{line}\n```" for line in kind.formula.splitlines())
        yield f"Goal: {', '.join(goal.kind for goal in kind.goals)}. Source: {kind.source}."
    yield from table(kind, without=family.model_fields)


def reference():
    blocks = [HEAD.strip(), "## The experiment", *table(Experiment)]
    for title, family in FAMILIES.items():
        blocks.append(f"## {title} ({family.__name__})")
        blocks += [f"Every kind takes:\n\n{shared}" for shared in table(family)]
        for kind in family.kinds.values():
            if kind.__module__.startswith("bandit_desktop"):
                blocks += entry(kind, family)
    blocks.append("## Parts of other settings")
    for part in PARTS:
        blocks += [f"### {part.__name__}", *table(part)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
