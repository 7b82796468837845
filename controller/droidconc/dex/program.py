"""All the classes of an app, across its DEX files."""

from collections.abc import Iterator, Sequence

from droidconc.dex.names import FieldRef, MethodRef
from droidconc.dex.reader import Class, DexFile, Method


class Program:
    def __init__(self, files: Sequence[DexFile]) -> None:
        self.files = files
        self.classes: dict[str, Class] = {}
        for file in files:
            for definition in file.classes():
                self.classes.setdefault(definition.descriptor, definition)

    def method_ref(self, method_id: int) -> MethodRef:
        return self.files[method_id >> 16].method(method_id & 0xFFFF)

    def method(self, ref: MethodRef) -> Method | None:
        """The method that `ref`'s class declares or inherits from a superclass, if the app holds it."""
        declarations = (definition.methods.get(ref.signature) for definition in self.superclasses(ref.owner))
        return next(filter(None, declarations), None)

    def constructor(self, ref: MethodRef) -> MethodRef:
        """R8 deletes constructors that only forward. ART then finds the inherited one; JNI on a JVM does not."""
        owner = ref.owner
        for definition in self.superclasses(ref.owner):
            if ref.signature in definition.methods:
                break
            owner = definition.parent or owner
        return ref._replace(owner=owner)

    def field(self, ref: FieldRef) -> FieldRef:
        """`ref` with the class that declares the field, if the app holds it."""
        for definition in self.supertypes(ref.owner):
            if (declared := ref._replace(owner=definition.descriptor)) in definition.fields:
                return declared
        return ref

    def superclasses(self, descriptor: str | None) -> Iterator[Class]:
        """The class and its superclasses, as far as the app holds them."""
        seen = set()
        while descriptor in self.classes and descriptor not in seen:
            seen.add(descriptor)
            yield self.classes[descriptor]
            descriptor = self.classes[descriptor].parent

    def supertypes(self, descriptor: str) -> Iterator[Class]:
        """Like `superclasses`, with interfaces, in the order in which a field is looked for."""
        seen = set()
        pending: list[str | None] = [descriptor]
        while pending:
            if (current := pending.pop()) in self.classes and current not in seen:
                seen.add(current)
                definition = self.classes[current]
                yield definition
                pending += [definition.parent, *reversed(definition.interfaces)]
