"""A command as a Python function: its signature and its docstring."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from ._calls import call
from ._result import Result
from ._table import Command, Parameter

_HELP = {
    "plot": "True draws into the result's figure; so does a path, which also saves it",
    "format": "text, csv, json, markdown or latex: of output, or else of the result's text",
    "output": "write the table here, in the format of the extension, and keep no rows",
}


def _operand(operand: Parameter) -> inspect.Parameter:
    if operand.repeats:
        kind = inspect.Parameter.VAR_POSITIONAL
        return inspect.Parameter(operand.name, kind, annotation=operand.type)
    return _defaulted(operand, inspect.Parameter(operand.name, inspect.Parameter.POSITIONAL_ONLY))


def _defaulted(parameter: Parameter, bare: inspect.Parameter) -> inspect.Parameter:
    """None leaves the default to the library."""
    kind = parameter.type
    if parameter.repeats and kind == "str":
        kind = "str | Iterable[str]"
    if parameter.required:
        return bare.replace(annotation=kind)
    if parameter.is_flag:
        return bare.replace(annotation=kind, default=False)
    return bare.replace(annotation=f"{kind} | None", default=None)


def signature_of(command: Command) -> inspect.Signature:
    options = [
        _defaulted(option, inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY))
        for name, option in command.options.items()
    ]
    operands = map(_operand, command.operands)
    return inspect.Signature([*operands, *options], return_annotation="Result")


def _docstring(command: Command) -> str:
    lines = [f"{command.summary}.", command.details, "Keyword arguments:"]
    options = []
    for name, option in command.options.items():
        fallback = f" (default: {option.fallback})" if option.fallback else ""
        options.append(f"    {name}: {_HELP.get(name, option.help)}{fallback}")
    text = "\n\n".join(filter(None, lines)) + "\n" + "\n".join(options)
    text = re.sub(r"--([a-z][a-z-]*)", lambda found: f"`{found[1].replace('-', '_')}`", text)
    return f"{text}\n\nOn the command line:\n    topocert {command.example}\n"


def function_for(command: Command) -> Callable[..., Result]:
    signature = signature_of(command)

    def function(*operands: Any, **options: Any) -> Result:
        try:
            signature.bind(*operands, **options)
        except TypeError as error:
            raise TypeError(f"{command.name}(): {error}") from None
        return call(command, operands, options)

    function.__name__ = function.__qualname__ = command.name
    function.__module__ = "topocert"
    function.__doc__ = _docstring(command)
    function.__dict__["__signature__"] = signature
    return function
