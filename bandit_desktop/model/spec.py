"""The base of every setting. Forms, files, validation and help are all made from these classes."""

import difflib
import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    ModelWrapValidatorHandler,
    Strict,
    model_validator,
)
from pydantic.fields import FieldInfo

from .problems import Path, Refusal, problems_reported

LARGEST = 1e30  # Squares of sums of such numbers stay finite.
SMALLEST = 1e-30
_TOP_SETTINGS = ("title", "seed", "runs")
_MISPLACED = "it belongs at the top of the file, before the first [table]"


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _folded(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


# The widest bounds go in as defaults, or they would override a field's own.
_BOUNDED = GetPydanticSchema(lambda kind, build: {"ge": -LARGEST, "le": LARGEST, **build(kind)})
Number = Annotated[float, Strict(), _BOUNDED]
Whole = Annotated[int, Strict(), BeforeValidator(_whole)]
Name = Annotated[str, Field(max_length=500)]
ANY_CASE = BeforeValidator(_folded)


@dataclass(frozen=True)
class Hints:
    """What a form needs to know of a field beyond its type, title, help and bounds."""

    example: Any = None  # Where a required field starts in a new form.
    advanced: bool = False  # Folded away in forms, and left out of files while at its default.
    unset: str = ""  # What an empty optional field means.
    hidden: bool = False  # Set by the program, so never shown.


def setting(
    title: str,
    help: str = "",
    *,
    default: Any = ...,
    example: Any = None,
    advanced: bool = False,
    unset: str = "",
    hidden: bool = False,
    **bounds: Any,
) -> Any:
    """Declare a field. `bounds` are pydantic's: ge, gt, le, lt, min_length and max_length."""
    field = Field(default, title=title, description=help, **bounds)
    field.metadata.append(Hints(example, advanced, unset, hidden))
    return field


def hints(field: FieldInfo) -> Hints:
    return next((item for item in field.metadata if isinstance(item, Hints)), Hints())


def nearest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word."""
    known = list(known)
    if close := difflib.get_close_matches(word, known, 1):
        return f"did you mean {close[0]}?"
    return f"the choices are {', '.join(known)}"


class Spec(BaseModel):
    """An immutable, validated group of settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, /, **data: Any) -> None:
        with problems_reported():
            super().__init__(**data)

    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    @classmethod
    def from_data(cls, data: object) -> Self:
        """Validate what a file or form holds. Raises InvalidExperiment."""
        with problems_reported():
            return cls.model_validate(data)

    @classmethod
    def example(cls) -> Self:
        """A valid instance for a form to start from."""
        required = {name: field for name, field in cls.model_fields.items() if field.is_required()}
        return cls(**{name: hints(field).example for name, field in required.items()})

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, data: Any, build: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(data, Mapping):
            return build(data)
        settings = {str(key).lower().replace("-", "_"): value for key, value in data.items()}
        if len(settings) < len(data):
            raise Refusal((), "a setting is given twice, spelt in two ways")
        chosen = cls._class_for(settings)
        if chosen is not cls:
            return chosen.model_validate(settings)
        fields = cls.model_fields
        for key in (key for key in settings if key not in fields):
            advice = _MISPLACED if key in _TOP_SETTINGS else nearest(key, fields)
            raise Refusal(key, f"no such setting; {advice}")
        spec = build(settings)
        spec.check()
        return spec

    @classmethod
    def _class_for(cls, settings: dict[str, Any]) -> type[Self]:
        return cls

    def check(self) -> None:
        """Raise a Refusal if fields that are valid alone do not fit together."""

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).model_fields}

    def to_data(self) -> dict[str, Any]:
        """Plain dictionaries, lists and values, as a file holds them."""
        data = {}
        for name, field in type(self).model_fields.items():
            value = getattr(self, name)
            if value != field.default or not (value in (None, "", ()) or hints(field).advanced):
                data[name] = _plain(value)
        return data

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        return self.from_data(self.settings() | changes)

    def at(self, path: Path) -> Any:
        value: Any = self
        for step in path:
            value = value[step] if isinstance(step, int) else value.settings()[step]
        return value

    def replace_at(self, changes: Mapping[Path, object]) -> Self:
        """A validated copy with nested values changed, at paths such as ("policies", 0, "c")."""
        data: object = self
        for path, value in changes.items():
            data = edited(data, path, value)
        return self.from_data(data)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        # Pydantic's copy would skip validation and keep cached properties that no longer hold.
        return self.replace(**(update or {}))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_data, (self.settings(),)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return False
        return self is other or (type(self) is type(other) and self.settings() == other.settings())

    def __hash__(self) -> int:
        return hash(tuple(self.settings().values()))


class Kind(Spec):
    """One of a family of alternatives, chosen by `kind` in a file and by a menu in a form.

    A direct subclass starts a family. Its own subclasses join by naming their kind, and their
    docstrings are the help that users read.
    """

    kinds: ClassVar[dict[str, type[Any]]]
    unlisted: ClassVar[dict[str, type[Any]]]  # Kinds that are understood but never offered.
    kind: ClassVar[str] = ""
    title: ClassVar[str] = ""

    def __init_subclass__(cls, kind: str = "", title: str = "") -> None:
        title = cls.model_config.get("title") or kind  # Pydantic takes that keyword for itself.
        super().__init_subclass__()
        if Kind in cls.__bases__:
            cls.kinds, cls.unlisted = {}, {}
        cls.kind, cls.title = kind, title
        if kind:
            cls.kinds[kind] = cls

    @classmethod
    def help(cls) -> str:
        paragraphs = inspect.cleandoc(cls.__doc__ or "").split("\n\n")
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

    @classmethod
    def _class_for(cls, settings: dict[str, Any]) -> type[Self]:
        kind = "-".join(str(settings.pop("kind", cls.kind)).lower().replace("_", " ").split())
        if cls.kind and kind == cls.kind:
            return cls
        if kind in cls.unlisted:
            return cls.unlisted[kind]
        if kind not in cls.kinds:
            cause = f"there is no kind {kind!r}" if kind else "is missing"
            raise Refusal("kind", f"{cause}; {nearest(kind, cls.kinds)}")
        return cls.kinds[kind]

    def to_data(self) -> dict[str, Any]:
        return {"kind": self.kind} | super().to_data()


def leaf_types(annotation: object) -> list[Any]:
    """The plain types within a field's annotation: float and NoneType for `Number | None`."""
    if hasattr(annotation, "__metadata__"):
        return leaf_types(get_args(annotation)[0])
    return [leaf for part in get_args(annotation) for leaf in leaf_types(part)] or [annotation]


def _plain(value: object) -> object:
    if isinstance(value, Spec):
        return value.to_data()
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def edited(holder: Any, path: Path, value: object) -> object:
    """Unvalidated data with one change. What lies off the path stays as it is, validated."""
    if not path:
        return value
    parts: Any
    if isinstance(holder, Spec):
        parts = ({"kind": holder.kind} if isinstance(holder, Kind) else {}) | holder.settings()
    else:
        parts = dict(holder) if isinstance(holder, Mapping) else list(holder)
    parts[path[0]] = edited(parts[path[0]], path[1:], value) if path[1:] else value
    return parts
