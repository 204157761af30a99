"""Prints topocert/commands.pyi from the built library's table of commands: `make stubs`."""

from topocert._functions import signature_of
from topocert._table import COMMANDS, Command

HEAD = """\
# Made by `make stubs` from the table of commands. Do not edit.

from collections.abc import Iterable
from typing import Literal

from ._result import Result
from ._types import Input, Numbers, Path

"""


def stub(command: Command) -> str:
    """One parameter a line, so that changes to different options merge."""
    lines = [f"def {command.name}("]
    kind: object = None
    for parameter in signature_of(command).parameters.values():
        if kind == parameter.POSITIONAL_ONLY and parameter.kind != kind:
            lines.append("    /,")
        if parameter.kind == parameter.KEYWORD_ONLY and kind in (None, parameter.POSITIONAL_ONLY):
            lines.append("    *,")
        kind = parameter.kind
        stars = "*" * (kind == parameter.VAR_POSITIONAL)
        default = f" = {parameter.default}" * (parameter.default is not parameter.empty)
        lines.append(f"    {stars}{parameter.name}: {parameter.annotation}{default},")
    return "\n".join([*lines, ") -> Result:", f'    """{command.summary}."""\n'])


if __name__ == "__main__":
    print(HEAD + "\n".join(map(stub, COMMANDS)), end="")
