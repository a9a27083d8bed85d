"""Lists everything that oldbytes offers, a line for each promise.

``python -m tests.interface.surface`` writes the list to ``offered.txt``.
"""

import ast
import enum
import inspect
import textwrap
from importlib import import_module
from pathlib import Path

import click

import oldbytes
from oldbytes.cli._main import oldbytes as command_line
from oldbytes.core import Lazy
from oldbytes.plugin._registry import installed_formats
from tests.interface.codes import codes

PINNED = Path(__file__).with_name("offered.txt")
PACKAGE = Path(oldbytes.__file__).parent
PROTOCOLS = {
    f"__{name}__"
    for name in ("bytes", "call", "contains", "enter", "getitem", "iter", "len", "setitem", "delitem")
}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def public_modules():
    names = sorted(map(module_name, PACKAGE.rglob("*.py")))
    return [import_module(name) for name in names if "._" not in name]


def public_objects():
    """Each name of an ``__all__``, with its module in front."""
    return {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in public_modules()
        for name in getattr(module, "__all__", ())
    }


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] == "oldbytes"


class _Spelled(str):
    __repr__ = str.__str__


def _default(value):
    if value is inspect.Parameter.empty:
        return value
    if isinstance(value, enum.Enum):
        return _Spelled(f"{type(value).__name__}.{value.name}")
    return value if isinstance(value, int | float | str | bytes | None) else _Spelled("...")


def _signature(function, *, method=False):
    """Without annotations, whose spelling changes with Python's version."""
    parameters = list(inspect.signature(function).parameters.values())[method:]
    bare = [each.replace(annotation=each.empty, default=_default(each.default)) for each in parameters]
    return str(inspect.Signature(bare))


def _attributes(cls):
    """The names that the class's own source declares, or assigns to ``self``."""
    try:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(cls))).body
    except OSError:
        return []
    declared = [node.target.id for node in definition.body if isinstance(node, ast.AnnAssign)]
    return declared + [
        node.attr
        for node in ast.walk(definition)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and getattr(node.value, "id", None) == "self"
    ]


def members(cls, public_classes):
    """The public members, less those that a public base class lists."""
    inherited = {base for parent in cls.__mro__[1:] if parent in public_classes for base in parent.__mro__}
    found = {}
    for owner in reversed(cls.__mro__):
        if is_ours(owner) and owner not in inherited:
            found |= dict.fromkeys(_attributes(owner)) | dict(vars(owner))
    return {name: value for name, value in found.items() if name[0] != "_" or name in PROTOCOLS}


def _class_lines(name, cls, public_classes):
    if issubclass(cls, enum.Enum):
        yield from (f"{name}.{key} = {member.value!r}" for key, member in cls.__members__.items())
    elif issubclass(cls, tuple) and hasattr(cls, "_fields"):
        yield f"{name}({', '.join(cls._fields)})"
    elif inspect.isfunction(cls.__init__) and not getattr(cls, "_is_protocol", False):
        yield name + _signature(cls.__init__, method=True)
    else:
        yield name
    for base in cls.__bases__:
        if base in public_classes or issubclass(base, BaseException):
            yield f"{name} is a {base.__name__}"
    for key, value in members(cls, public_classes).items():
        function = getattr(value, "__func__", value)
        if inspect.isfunction(function):
            yield f"{name}.{key}{_signature(function, method=not isinstance(value, staticmethod))}"
        elif key not in getattr(cls, "__members__", ()):
            yield f"{name}.{key}"


def _python_lines():
    objects = public_objects()
    classes = {thing for thing in objects.values() if inspect.isclass(thing)}
    first_names = {}
    for name, thing in objects.items():
        if not (inspect.isclass(thing) or inspect.isfunction(thing)) or not is_ours(thing):
            yield name
        elif first_names.setdefault(thing, name) != name:
            yield f"{name} is {first_names[thing]}"
        elif inspect.isclass(thing):
            yield from _class_lines(name, thing, classes)
        else:
            yield name + _signature(thing)


def _command_lines(words, command):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    spelled = [(each.name.upper() + "..." * (each.nargs < 0), each.required) for each in arguments]
    yield " ".join(["$", *words, *(name if required else f"[{name}]" for name, required in spelled)])
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            value = "" if option.is_flag else "|".join(getattr(option.type, "choices", ["VALUE"]))
            flags = ", ".join([*option.opts, *option.secondary_opts])
            yield " ".join(["$", *words, flags, value]).rstrip()
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _command_lines([*words, name], command.get_command(context, name))


def _format_lines():
    for each in installed_formats():
        yield f"format {each.name}"
        document = each.document.load() if isinstance(each.document, Lazy) else each.document
        for name, method in inspect.getmembers(document, lambda value: hasattr(value, "_oldbytes_operation")):
            yield f"format {each.name}: do {name}{_signature(method, method=True)}"


def offered():
    lines = {*_python_lines(), *_command_lines(["oldbytes"], command_line), *_format_lines()}
    return sorted(lines | {f"code {code}" for code in codes(PACKAGE)})


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in offered()), encoding="utf-8", newline="\n")
