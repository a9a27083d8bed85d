"""Kinds of argument that many commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from oldbytes.core import allowing, parse_integer

F = TypeVar("F", bound=Callable[..., object])


def _number(text: str) -> int:
    number = parse_integer(str(text))
    if number is None or not 0 <= number < 1 << 64:
        raise click.BadParameter(f"expected a number such as 64 or 0x40, found {text!r}")
    return number


NUMBER = click.types.convert_type(_number)
"""A count or an offset, in decimal or hex."""

PATH = click.Path(path_type=Path, readable=False)
"""A path that click does not check, so that a fault in it is reported like any other."""


def output_option(help: str, *, required: bool = False) -> Callable[[F], F]:
    """``-o`` and ``--output``, passed as ``output``."""
    return click.option("-o", "--output", type=PATH, metavar="OUT", required=required, help=help)


def force_option(function: F) -> F:
    """``--force``, for a command that writes a folder."""
    help = "Write into a folder that has content, keeping backups."
    return click.option("--force", is_flag=True, help=help)(function)


def overwrite_option(function: F) -> F:
    """``--overwrite``, passed as ``overwrite``, for a command that writes a `Build`."""
    help = "Replace this file although it was changed in the target, keeping a backup. * matches anything."
    return click.option("--overwrite", multiple=True, metavar="FILE", help=help)(function)


def allow_option(function: F) -> F:
    """``--allow``, for a command that writes to a game. It is not passed, but holds while that runs."""
    return click.option(
        "--allow",
        multiple=True,
        metavar="CODE",
        expose_value=False,
        callback=lambda context, parameter, codes: context.with_resource(allowing(codes)),
        help="Write it although it has this problem, which the unchanged game cannot take.",
    )(function)
