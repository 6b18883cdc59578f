"""A tool's parameters: their schema, the check of what a model sent, and the command line that it stands for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from charter_hook.errors import CharterError

TEXT, TEXTS, NUMBER, FLAG = "a string", "a list of strings", "a whole number from 1 up", "true or false"
_SCHEMAS: dict[str, dict[str, object]] = {
    TEXT: {"type": "string"},
    TEXTS: {"type": "array", "items": {"type": "string"}},
    NUMBER: {"type": "integer", "minimum": 1},
    FLAG: {"type": "boolean"},
}


class Parameter(NamedTuple):
    kind: str
    description: str
    required: bool = False

    def schema(self) -> dict[str, object]:
        return {**_SCHEMAS[self.kind], "description": self.description}

    def takes(self, value: object) -> bool:
        if self.kind == NUMBER:
            return type(value) is int and value >= 1
        if self.kind == TEXTS and isinstance(value, list):
            return all(isinstance(each, str) for each in value)
        return isinstance(value, bool if self.kind == FLAG else str)  # one string may stand for a list of one


def checked(parameters: Mapping[str, Parameter], arguments: object) -> dict[str, Any]:
    """The arguments that say something. Some models fill in every one, with null or an empty value."""
    if not isinstance(arguments, dict) or arguments.keys() - parameters.keys():
        raise CharterError(f"This tool takes an object with no keys but {', '.join(parameters)}.")
    values = {key: value for key, value in arguments.items() if value is not False and value not in (None, "", [])}
    for key, parameter in parameters.items():
        if (key in values or parameter.required) and not parameter.takes(values.get(key)):
            raise CharterError(f"Give `{key}` as {parameter.kind}.")
    return values


def command_line(values: Mapping[str, Any], operands: str) -> list[str]:
    """No value can be taken for a flag, whatever it begins with."""
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in values.items() if key != operands]
    words = values.get(operands)
    return [*flags, "--", *([words] if isinstance(words, str) else words)] if words else flags
