"""Finds the keys under which a component looks for its input: an intent's extras and a link's parameters."""

import re
from collections.abc import Iterator

from droidconc.dex.names import MethodRef, descriptor_of
from droidconc.dex.reader import Method
from droidconc.dex.scope import Scope

_INTENT, _BUNDLE, _URI = "Landroid/content/Intent;", "Landroid/os/Bundle;", "Landroid/net/Uri;"
_GETTER = re.compile(r"get(String|CharSequence|Int|Long|Float|Boolean)(?:Extra)?")
_MAX_METHODS = 400


def keys_read(scope: Scope, component: str) -> list[str]:
    """Each as the name of an event's parameter, such as `int:count` or `query:id`."""
    calls = list(_calls(scope, component))
    # A Bundle that does not come from the intent holds saved state, which no other app can give.
    owners = [_INTENT]
    if any(ref.owner == _INTENT and ref.name == "getExtras" for ref, _ in calls):
        owners += [_BUNDLE, "Landroid/os/BaseBundle;"]
    found: dict[str, str] = {}
    for ref, key in calls:
        if ref.owner == _URI and ref.name == "getLastPathSegment":
            found["/"] = "path:last"
        elif key and ref.owner == _URI and ref.name == "getQueryParameter":
            found[f"?{key}"] = f"query:{key}"
        elif key and ref.owner in owners and (getter := _GETTER.fullmatch(ref.name)):
            found.setdefault(f" {key}", f"{getter[1].replace('CharSequence', 'String').lower()}:{key}")
    return list(found.values())


def _calls(scope: Scope, component: str) -> Iterator[tuple[MethodRef, str | None]]:
    """The calls of the component, of its inner classes, and of the app's methods that they hand an intent to."""
    chain = [each.descriptor for each in scope.program.superclasses(descriptor_of(component))]
    prefixes = tuple(prefix for each in chain for prefix in (each, f"{each[:-1]}$"))
    classes = [definition for descriptor, definition in scope.classes.items() if descriptor.startswith(prefixes)]
    methods = [method for definition in classes for method in definition.declared_methods]
    for method in methods:
        for ref, key in _calls_in(method):
            yield ref, key
            if ref.owner in scope and {_INTENT, _BUNDLE, _URI} & {*ref.parameters} and len(methods) < _MAX_METHODS:
                callee = scope.program.method(ref)
                if callee is not None and callee not in methods:
                    methods.append(callee)


def _calls_in(method: Method) -> Iterator[tuple[MethodRef, str | None]]:
    """Each call, with the constant string that was last put in the register after its receiver."""
    dex = method.owner.dex
    strings: dict[int, str] = {}
    for _, name, registers, operand, *_ in method.code().instructions if method.has_code else ():
        if name == "const-string":
            strings[registers[0]] = dex.string(operand)
        elif name == "move" and registers[1] in strings:
            strings[registers[0]] = strings[registers[1]]
        elif name.startswith(("move", "iget", "sget", "aget-object")):
            strings.pop(registers[0], None)
        elif name.startswith("invoke-") and name != "invoke-custom":
            yield dex.method(operand), strings.get(registers[1]) if len(registers) > 1 else None
