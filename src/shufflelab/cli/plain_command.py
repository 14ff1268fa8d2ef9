"""What all commands share: help without Python's types, and no flag that wins in silence."""

import re
from collections import Counter
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperOption

from shufflelab.common.errors import InputError

_TYPE = re.compile(r"<([^ >]+)[^>]*>")
_PLACEHOLDERS = {"str": "TEXT", "int": "NUMBER", "float": "NUMBER", "path": "PATH"}


class PlainCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse to repeat a flag that takes one value, since the last would win in silence."""
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option, count in Counter(given).items():
            takes_one_value = isinstance(option, TyperOption) and not (
                option.multiple or option.is_flag or option.count
            )
            if takes_one_value and count > 1:
                flag = max(option.opts, key=len)
                raise InputError(f"{flag} is given {count} times, but takes one value. Keep one.")
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [each for each in self.get_params(ctx) if isinstance(each, TyperArgument)]
        return ["[OPTIONS]", *map(_usage, arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, TyperArgument):
                sections["Arguments"].append((_name(parameter), parameter.help or ""))
            elif record := parameter.get_help_record(ctx):
                flags, text = record
                sections["Options"].append((_TYPE.sub(_placeholder, flags), text))
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def _name(argument: TyperArgument) -> str:
    return (argument.metavar or argument.name or "").strip("[].").upper()


def _usage(argument: TyperArgument) -> str:
    name = _name(argument) if argument.required else f"[{_name(argument)}]"
    return name if argument.nargs == 1 else f"{name}..."


def _placeholder(shown: re.Match[str]) -> str:
    """A word for a type as typer shows it, such as `<int range>`. Choices stay as they are."""
    name = shown[1].removeprefix("list[").removesuffix("]")
    return _PLACEHOLDERS.get(name, name)
