"""A function for each command, made from the library's table. commands.pyi has their types."""

from ._functions import function_for
from ._table import COMMANDS

globals().update({command.name: function_for(command) for command in COMMANDS})
__all__ = [command.name for command in COMMANDS]
