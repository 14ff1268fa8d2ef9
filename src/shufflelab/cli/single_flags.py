"""A command that refuses a repeated flag, of which the last would win in silence."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption

from shufflelab.common.errors import InputError


class SingleFlagsCommand(TyperCommand):
    """Pass as `cls` to `app.command`. Flags that collect a list may still be repeated."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option, count in Counter(given).items():
            takes_one_value = isinstance(option, TyperOption) and not (
                option.multiple or option.is_flag or option.count
            )
            if takes_one_value and count > 1:
                flag = max(option.opts, key=len)
                raise InputError(f"{flag} is given {count} times, but takes one value. Keep one.")
        return super().parse_args(ctx, args)
