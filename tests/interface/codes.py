"""Finds the codes of problems and errors in the source. Scripts match on them, so they are promises too."""

import ast
import re


def _parameter_names(definition):
    if isinstance(definition, ast.FunctionDef):
        return [each.arg for each in definition.args.args if each.arg not in ("self", "cls")]
    return [each.target.id for each in definition.body if isinstance(each, ast.AnnAssign)]


def _code_expressions(node, places):
    """What ``node`` passes or assigns as a ``code``."""
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        yield from (node.args[at] for called, at in places if called == name and at < len(node.args))
        yield from (each.value for each in node.keywords if each.arg == "code")
    elif isinstance(node, ast.Assign) and any(getattr(each, "id", None) == "code" for each in node.targets):
        yield node.value


def _words(expression):
    if isinstance(expression, ast.IfExp):
        return _words(expression.body) + _words(expression.orelse)
    value = expression.value if isinstance(expression, ast.Constant) else None
    return [value] if isinstance(value, str) and re.fullmatch(r"[a-z][a-z0-9-]+", value) else []


def codes(package):
    nodes = [node for path in package.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    places = {
        (node.name, names.index("code"))
        for node in nodes
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and "code" in (names := _parameter_names(node))
    }
    return {word for node in nodes for each in _code_expressions(node, places) for word in _words(each)}
