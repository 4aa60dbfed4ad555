"""Keyword arguments for the settings that a table of the C library declares."""

import functools
import numbers
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy

from . import _native
from ._native import Kind, Options

Value = bool | int | float | str | tuple[float, float] | None


class Setting(NamedTuple):
    """Describes one keyword argument of an operation.

    Attributes:
        help: What it does.
        accepts: The values that it takes, in words.
        limits: The lowest and highest value of a number, or else None.
        choices: The values of a choice, or else nothing.
    """

    help: str
    accepts: str
    limits: tuple[float, float] | None
    choices: tuple[str, ...]


def _is_number(value: object, kind: type = numbers.Real) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _is_range(value: object) -> bool:
    is_pair = isinstance(value, tuple | list) and len(value) == 2 and all(map(_is_number, value))
    return is_pair or value is None


def _format_range(value: Any) -> str:
    return "auto" if value is None else f"{float(value[0])},{float(value[1])}"


def _parse_range(text: str) -> Value:
    low, _, high = text.partition(",")
    return None if text == "auto" else (float(low), float(high))


class _Codec(NamedTuple):
    """Converts one kind of setting between Python values and the C library's text."""

    accepts: str
    is_valid: Callable[[object], bool]
    format: Callable[[Any], str]
    parse: Callable[[str], Value]


_CODECS = {
    Kind.INT: _Codec("an integer", lambda value: _is_number(value, numbers.Integral), str, int),
    Kind.FLOAT: _Codec("a number", _is_number, lambda value: str(float(value)), float),
    Kind.SWITCH: _Codec(
        "True or False",
        lambda value: isinstance(value, bool | numpy.bool_),
        lambda value: "on" if value else "off",
        lambda text: text == "on",
    ),
    Kind.CHOICE: _Codec("a string", lambda value: isinstance(value, str), str, str),
    Kind.RANGE: _Codec("a pair (low, high) or None", _is_range, _format_range, _parse_range),
    Kind.INT_OR_AUTO: _Codec(
        "an integer or None",
        lambda value: value is None or _is_number(value, numbers.Integral),
        lambda value: "auto" if value is None else str(value),
        lambda text: None if text == "auto" else int(text),
    ),
}


class Table:
    """The settings of one operation.

    Args:
        load_preset: Makes the operation's options from the name of a preset.
        any_preset: One such name.
    """

    def __init__(self, load_preset: Callable[[str], Options], any_preset: str) -> None:
        self._load_preset = load_preset
        self._settings = {setting.name: setting for setting in load_preset(any_preset).settings}
        self._codecs = {name: _CODECS[setting.kind] for name, setting in self._settings.items()}
        # Equal arguments get the same options, and so find the same cached worker.
        self._cached_options = functools.lru_cache(maxsize=64)(self._options)

    @classmethod
    def without_presets(cls, defaults: Callable[[], Options]) -> "Table":
        """Makes a table whose one preset is called ""."""
        return cls(lambda _: defaults(), "")

    def describe(self) -> dict[str, Setting]:
        """Describes each setting, by name."""
        return {name: _describe(setting) for name, setting in self._settings.items()}

    def resolve(self, preset: str, changes: Mapping[str, object]) -> Options:
        """Returns the options of `preset` with `changes` made, which the caller must not alter."""
        if not isinstance(preset, str):
            raise TypeError(f"preset must be a string, not {type(preset).__name__}")
        if not changes:
            return self._cached_options(preset)
        return self._cached_options(preset, *map(self._as_text, changes.items()))

    def values(self, options: Options) -> dict[str, Value]:
        """Reads every setting, in the form that `resolve` takes."""
        return {
            name: self._codecs[name].parse(options.format(setting))
            for name, setting in self._settings.items()
        }

    def _as_text(self, change: tuple[str, object]) -> tuple[str, str]:
        name, value = change
        codec = self._codecs.get(name)
        if codec is None:
            raise TypeError(f"unknown setting {name!r}; the settings are {', '.join(self._codecs)}")
        if not codec.is_valid(value):
            raise TypeError(f"{name} must be {codec.accepts}, not {value!r}")
        return name, codec.format(value)

    def _options(self, preset: str, *changes: tuple[str, str]) -> Options:
        options = self._load_preset(preset)
        for name, text in changes:
            options.set(name, text)
        return options


def _describe(setting: _native.Setting) -> Setting:
    is_number = setting.kind in (Kind.INT, Kind.INT_OR_AUTO, Kind.FLOAT)
    limits = (setting.min, setting.max) if is_number else None
    return Setting(setting.help, _CODECS[setting.kind].accepts, limits, setting.choices)
