"""Flags that are read from the options' own definitions, and shared by several commands."""

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo

# Where a field admits several, the first of these wins: a size may be 720 or 1080x1920.
_FLAG_TYPES = (Path, str, bool, float, int)


@dataclass(frozen=True, eq=False)
class FlagSet:
    """`Annotated[Options, FlagSet(...)]` on a command's parameter gives a flag for each field.

    A field with no description gets none, nor does one that text cannot spell.
    """

    panel: str
    names: Mapping[str, str] = field(default_factory=dict)  # where they are not the field's own
    without: tuple[str, ...] = ()

    def flags(self, options: Any) -> Iterator[inspect.Parameter]:
        for name, info in _fields(options).items():
            kind = _flag_type(info.annotation)
            if not (kind and info.description) or name in self.without:
                continue
            # A switch that is off by default needs no --no-NAME.
            own = [f"--{name.replace('_', '-')}"] if info.default is False else []
            names = [self.names[name]] if name in self.names else own
            option = typer.Option(*names, help=info.description, rich_help_panel=self.panel)
            yield inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=None if info.default == () else info.default,
                annotation=Annotated[kind | None, option],
            )


def with_flag_sets(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the flags of each set, and hand the command the options that they make."""
    sets: dict[str, tuple[Any, list[str]]] = {}
    flat = []
    for name, parameter in inspect.signature(command).parameters.items():
        options, marker = (*get_args(parameter.annotation), None, None)[:2]
        if isinstance(marker, FlagSet):
            flat += (flags := list(marker.flags(options)))
            sets[name] = options, [flag.name for flag in flags]
        else:
            flat.append(parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY))

    @functools.wraps(command)
    def run(**values: Any) -> None:
        for name, (options, fields) in sets.items():
            values[name] = _built(options, {field: values.pop(field) for field in fields})
        command(**values)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {flag.name: flag.annotation for flag in flat}
    return run


def _fields(options: Any) -> dict[str, FieldInfo]:
    if issubclass(options, BaseModel):
        return options.model_fields
    hints = get_type_hints(options, include_extras=True)
    return {
        name: FieldInfo.from_annotated_attribute(hint, getattr(options, name))
        for name, hint in hints.items()
    }


def _flag_type(annotation: Any) -> Any:
    """What Typer should parse. The options check the value themselves."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return str
    if origin is tuple:
        return list[str]
    if origin is Annotated:
        return _flag_type(parts[0])
    kinds = [_flag_type(part) for part in parts if part is not NoneType] or [annotation]
    return next((kind for kind in _FLAG_TYPES if kind in kinds), None)


def _built(options: Any, values: dict[str, Any]) -> Any:
    given = {name: value for name, value in values.items() if value is not None}
    if not issubclass(options, BaseModel):
        return options(**given)
    # The word "none" turns off what is on by default, such as --tiny-encoder.
    given |= {name: None for name, value in given.items() if value == "none"}
    return options.checked(given, "Invalid option")
