"""Answers the agent's questions: the code of a method, and where a call leads."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from droidconc.compiler.helpers import is_helper
from droidconc.compiler.method import UnsupportedError, compile_method
from droidconc.compiler.summaries import IGNORED, Summaries
from droidconc.dex.names import MethodRef, package_of
from droidconc.dex.reader import Access, Method
from droidconc.dex.scope import Scope

_OBJECT = "Ljava/lang/Object;"
_SELF_CONTAINED = ("pure", "makes", "local", "sets", IGNORED)


class Linker:
    def __init__(self, scope: Scope, summaries: Summaries) -> None:
        self.scope = scope
        self.program = scope.program
        self.summaries = summaries
        self.initialises_only_itself = cache(self._initialises_only_itself)

    def code(self, method_id: int) -> dict[str, Any]:
        ref = self.program.method_ref(method_id)
        try:
            source = compile_method(self.program.classes[ref.owner].methods[ref.signature], self.scope)
        except UnsupportedError as reason:
            return {"reference": str(ref), "unsupported": str(reason)}
        except LookupError:  # Its operands do not fit what they refer to. The VM will have its own say.
            return {"reference": str(ref), "unsupported": "malformed code"}
        return {"reference": str(ref), "source": source}

    def link(self, reference: str, superclasses: Sequence[str], interfaces: Sequence[str]) -> dict[str, Any]:
        """The target of a call that is dispatched on the first of `superclasses`."""
        ref = MethodRef.parse(reference)
        method = self._resolve(ref, superclasses, interfaces)
        if method and method.owner.descriptor in self.scope:
            return {"method": method.id}
        lineage = [each for each in (*superclasses, *interfaces) if each not in self.scope]
        if ref.name == "<init>":
            # A constructor is not inherited. Those of exceptions alone are alike enough to share one rule.
            lineage = lineage if "Ljava/lang/Throwable;" in lineage else lineage[:1]
        kind, label = self.summaries.classify(lineage, ref.name)
        return {"kind": kind, "label": label, "bundled": method.id if method else None}

    def is_helper(self, method_id: int) -> dict[str, bool]:
        method = self.program.method(self.program.method_ref(method_id))
        return {"is": method is not None and is_helper(self.program, method)}

    def _resolve(self, ref: MethodRef, superclasses: Sequence[str], interfaces: Sequence[str]) -> Method | None:
        """None where the framework may supply the method."""
        named = self.program.method(ref)
        for descriptor in superclasses:
            if descriptor not in self.program.classes:
                return self._default_method(ref, interfaces) if descriptor == _OBJECT else None
            method = self.program.classes[descriptor].methods.get(ref.signature)
            if method and (method is named or _overrides(method, named)):
                return method
        return None

    def _default_method(self, ref: MethodRef, interfaces: Sequence[str]) -> Method | None:
        definitions = [self.program.classes[each] for each in interfaces if each in self.program.classes]
        found = [method for each in definitions if (method := each.methods.get(ref.signature))]
        hidden = {parent for method in found for parent in list(self.program.supertypes(method.owner.descriptor))[1:]}
        return next((method for method in found if method.has_code and method.owner not in hidden), None)

    def _initialises_only_itself(self, descriptor: str) -> bool:
        """Whether a class's initialiser gives the same result whenever it runs, and changes nothing else.

        Initialisers run natively. One of this kind, such as an enum's, need not make its Step opaque.
        """
        pending = [
            method for method in self.program.classes[descriptor].declared_methods if method.ref.name == "<clinit>"
        ]
        seen = set(pending)
        while pending:
            method = pending.pop()
            dex = method.owner.dex
            for each in method.code().instructions:
                if each.name in ("sget", "sput") and not self._is_own_or_fixed(
                    dex.field(each.operand).owner, descriptor
                ):
                    return False
                if each.name == "iput" and method.ref.name != "<init>":
                    return False
                if each.name.startswith("invoke-"):
                    if each.name in ("invoke-custom", "invoke-polymorphic"):
                        return False
                    ref = dex.method(each.operand)
                    callee = self.program.method(ref)
                    if callee and callee.has_code and each.name in ("invoke-static", "invoke-direct"):
                        if callee not in seen:
                            seen.add(callee)
                            pending.append(callee)
                    elif callee or not self._is_self_contained(ref):
                        return False
        return True

    def _is_own_or_fixed(self, owner: str, initialised: str) -> bool:
        return owner == initialised or owner not in self.scope or self.scope.classes[owner].parent == "Ljava/lang/Enum;"

    def _is_self_contained(self, ref: MethodRef) -> bool:
        owner = ([ref.owner] + [each.parent or _OBJECT for each in self.program.superclasses(ref.owner)])[-1]
        if ref.name == "<init>" and owner in (_OBJECT, "Ljava/lang/Enum;"):
            return True
        return self.summaries.classify([owner, _OBJECT], ref.name)[0] in _SELF_CONTAINED


def _overrides(method: Method, named: Method | None) -> bool:
    if method.access & (Access.PRIVATE | Access.STATIC):
        return False
    if named is None or named.access & (Access.PUBLIC | Access.PROTECTED):
        return True
    return package_of(method.owner.descriptor) == package_of(named.owner.descriptor)
