"""Prints an expression as Java would have it: `amount - deduction < 0`.

It is for reading, so it leaves out what seldom matters: a whole number's trip through a float, and the order of NaN.
"""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from droidconc.model.evaluate import to_float
from droidconc.model.expr import Expr, Value, apply, const, negate

Namer = Callable[[Expr], str]

_CHOICE, _UNARY, _ATOM = 0, 11, 12
_LEVELS = (
    {"any": "||"},
    {"all": "&&"},
    {"or": "|"},
    {"xor": "^"},
    {"and": "&"},
    {"eq": "==", "ne": "!="},
    {"lt": "<", "le": "<=", "gt": ">", "ge": ">="},
    {"shl": "<<", "shr": ">>", "ushr": ">>>"},
    {"add": "+", "sub": "-", "concat": "+"},
    {"mul": "*", "div": "/", "rem": "%"},
)
_INFIX = {op: (sign, level) for level, signs in enumerate(_LEVELS, 1) for op, sign in signs.items()}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_ON_BITS = ("or", "xor", "and", "shl", "shr", "ushr")
_PREFIX = {"neg": "-", "invert": "~", "not": "!", "byte": "(byte) ", "short": "(short) ", "char": "(char) "}
# The operations on text, by their names in Java: those that are methods of their first operand, and the others.
_METHODS = {
    **{name: name for name in ("length", "trim", "reverse", "replace", "matches")},
    "at": "charAt",
    "slice": "substring",
    "find": "indexOf",
    "rfind": "lastIndexOf",
    "starts": "startsWith",
    "ends": "endsWith",
    "upper": "toUpperCase",
    "lower": "toLowerCase",
    "order": "compareTo",
    "hash": "hashCode",
    "replace_all": "replaceAll",
}
_FUNCTIONS = {
    "whole": "parseInt",
    "is_whole": "isInt",
    "real": "parseDouble",
    "is_real": "isDouble",
    "spell": "toString",
}
_TYPES = {"I": "int", "J": "long", "F": "float", "D": "double"}
PRIMITIVES = {**_TYPES, "Z": "boolean", "B": "byte", "C": "char", "S": "short"}
_TRUTHS = (const("I", 1), const("I", 0))
# An expression shares its parts, so written out it can be exponentially long.
_MAX_PARTS = 120


class _Printed(NamedTuple):
    text: str
    level: int = _ATOM

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def short_name(variable: Expr) -> str:
    """A parameter's name, or a location's: `amount` for a field, `int[3]` for an element, `city.text` for a widget."""
    name = str(variable.value)
    if name.startswith("@widget."):
        return place_name(name)
    return place_name(name[1:]).rpartition(".")[2] if name.startswith("@") else name


def place_name(location: str) -> str:
    """A location without its package and its object, such as `Account.amount`."""
    label = location.partition("#")[0]
    if element := re.fullmatch(r"\[(\[*)(?:L(?:.*\.)?(.*);|(.))(\[\d+\])", label):
        primitive = PRIMITIVES.get(element[3])
        return f"{element[2] or primitive}{element[4]}{'[]' * len(element[1])}"
    return ".".join(label.split(".")[-2:])


def literal(sort: str, value: Value) -> str:
    if sort in ("F", "D"):
        number = to_float(sort, int(value))
        return repr(float(f"{number:.7g}") if sort == "F" else number)
    if sort == "R":
        return object_name(str(value))
    return json.dumps(value, ensure_ascii=False) if sort in ("S", "Z") else str(value)


def object_name(name: str) -> str:
    """The agent's name for what a reference leads to, without the digest that tells library objects apart."""
    if name.startswith('"'):
        return literal("S", name[1:])
    if boxed := re.fullmatch(r"([ZBCSIJFD]) (-?\d+)", name):
        sort, number = boxed[1], int(boxed[2])
        return literal(sort, bool(number) if sort == "Z" else number) if sort in "ZFD" else boxed[2]
    return re.sub(r"~[0-9a-f]{16}", "", name)


def formula(expr: Expr, name: Namer = short_name) -> str:
    """An operation that has no sign is printed as a call. The text may hold any character of the app's strings."""
    parts_left = _MAX_PARTS

    def show(part: Expr) -> _Printed:
        nonlocal parts_left
        parts_left -= 1
        if parts_left < 0:
            return _Printed("…")
        part = _simplified(part)
        op, args = part.op, part.args[:1] if part.op == "hash" else part.args
        if op == "var":
            return _Printed(name(part))
        if op == "const":
            text = literal(part.sort, part.value)
            return _Printed(text, _UNARY if text.startswith("-") else _ATOM)
        if op in _INFIX and len(args) > 1:
            sign, level = _INFIX[op]
            # Few readers know how the operators on bits bind, so their operands always get brackets.
            first, rest = (_UNARY, _UNARY) if op in _ON_BITS else (level, level + 1)
            operands = [show(args[0]).within(first), *(show(arg).within(rest) for arg in args[1:])]
            return _Printed(f" {sign} ".join(operands), level)
        if op in _PREFIX or (op == "cast" and part.sort in _TYPES):
            sign = _PREFIX.get(op) or f"({_TYPES[part.sort]}) "
            return _Printed(sign + show(args[0]).within(_ATOM if op == "neg" else _UNARY), _UNARY)
        if op == "ite":
            return _Printed("{} ? {} : {}".format(*(show(arg).within(_CHOICE + 1) for arg in args)), _CHOICE)
        if op == "isa":
            kind = str(args[1].value).rstrip(";").rpartition("/")[2]
            return _Printed(f"{show(args[0]).within(_UNARY)} instanceof {kind}", _INFIX["lt"][1])
        if op in _METHODS:
            return _Printed(
                f"{show(args[0]).within(_ATOM)}.{_METHODS[op]}({', '.join(show(arg).text for arg in args[1:])})"
            )
        return _Printed(f"{_FUNCTIONS.get(op, op)}({', '.join(show(arg).text for arg in args)})")

    return show(expr).text


def _simplified(expr: Expr) -> Expr:
    """Undoes, at the top of `expr`, the forms that bytecode and the agent's models put a simple thing in."""
    if expr.op == "cast" and expr.sort == "I" and expr.args[0].op == "cast" and expr.args[0].args[0].sort == "I":
        return _simplified(expr.args[0].args[0])
    if expr.op in _MIRRORED and expr.args[0].op == "const" != expr.args[1].op:
        return _simplified(apply(_MIRRORED[expr.op], "Z", *expr.args[::-1]))
    if len(expr.args) != 2 or expr.args[1].op != "const" or expr.args[1].sort not in ("I", "J"):
        return expr
    left, number = expr.args[0], int(expr.args[1].value)
    if expr.op == "add" and number <= 0:
        return apply("sub", expr.sort, left, const(expr.sort, -number)) if number else _simplified(left)
    if expr.op in _MIRRORED and number == 0 and left.op in ("cmp", "cmpl", "cmpg"):
        return apply(expr.op, "Z", *left.args)
    if expr.op in ("eq", "ne") and number == 0 and left.op == "ite" and left.args[1:] == _TRUTHS:
        return _simplified(left.args[0] if expr.op == "ne" else negate(left.args[0]))
    return expr
