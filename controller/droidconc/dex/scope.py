"""The scope: the app's own classes, as opposed to the libraries that it bundles. Only they are shadowed and counted."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from droidconc.dex.manifest import Manifest
from droidconc.dex.names import MethodRef, name_of
from droidconc.dex.program import Program
from droidconc.dex.reader import Access, Class, Method
from droidconc.errors import InputError

# Packages whose components turn up in the manifests of apps that merely use them.
_LIBRARIES = (
    "android.",
    "androidx.",
    "java.",
    "javax.",
    "kotlin.",
    "kotlinx.",
    "com.google.ads.",
    "com.google.android.datatransport.",
    "com.google.android.gms.",
    "com.google.android.material.",
    "com.google.android.play.",
    "com.google.firebase.",
    "com.android.billingclient.",
    "com.crashlytics.",
    "com.facebook.",
    "com.squareup.",
    "io.sentry.",
    "leakcanary.",
    "org.acra.",
)

MARK = "at"  # In place of an arm, where an id names an instruction that is no branch.


def branch_id(method: MethodRef, offset: int, arm: str) -> str:
    return f"{method}@{offset}:{arm}"


class Scope:
    def __init__(self, program: Program, classes: Sequence[Class]) -> None:
        self.program = program
        self.classes = {definition.descriptor: definition for definition in classes}
        # The instructions, as method id and offset, that Steps are to report. Fill it before the app first runs.
        self.marks: set[tuple[int, int]] = set()

    def __contains__(self, descriptor: str) -> bool:
        return descriptor in self.classes

    def methods(self) -> Iterator[Method]:
        """Those that have code."""
        for definition in self.classes.values():
            yield from (method for method in definition.declared_methods if method.has_code)

    @staticmethod
    def entries(definition: Class) -> list[Method]:
        """The methods of a class that code outside the scope may call, which are the ones to hook.

        Static methods are left out, since hooking them on ART is unsafe during a collection.
        """
        return [
            method
            for method in definition.declared_methods
            if method.has_code
            and not method.is_static
            and (not method.access & Access.PRIVATE or method.ref.name == "<init>")
        ]

    @cached_property
    def forks(self) -> dict[Method, dict[int, list[str]]]:
        """For each method that branches, the arms of its instructions by offset."""
        found = ((method, method.code().instructions) for method in self.methods())
        return {
            method: arms for method, body in found if (arms := {each.offset: each.arms for each in body if each.arms})
        }

    @cached_property
    def branches(self) -> frozenset[str]:
        forks = self.forks.items()
        return frozenset(
            branch_id(method.ref, at, arm) for method, own in forks for at, arms in own.items() for arm in arms
        )


def choose_scope(program: Program, manifest: Manifest | None, globs: Sequence[str] = ()) -> Scope:
    """The classes whose dotted names match `globs`, or by default those of the app's own packages.

    A glob that starts with `!` takes classes out of either.
    """
    wanted = [glob for glob in globs if not glob.startswith("!")]
    unwanted = [glob[1:] for glob in globs if glob.startswith("!")]
    named = {name_of(descriptor): definition for descriptor, definition in program.classes.items()}
    for glob in wanted:
        if not any(_matches(name, [glob]) for name in named):
            raise InputError(f"--scope {glob} matches no class; it takes dotted names, such as com.example.*")
    if wanted or manifest is None:
        names = [name for name in named if _matches(name, wanted)]
    else:
        packages = _own_packages(manifest)
        names = [name for name in named if name.startswith(packages)]
    classes = [named[name] for name in names if not _matches(name, unwanted)]
    if not classes:
        raise InputError("the scope holds no class; choose the app's own packages with --scope")
    return Scope(program, classes)


def _matches(name: str, globs: Sequence[str]) -> bool:
    """A package or a class stands for all that it contains."""
    return any(fnmatchcase(name, glob) or name.startswith((f"{glob}.", f"{glob}$")) for glob in globs)


def _own_packages(manifest: Manifest) -> tuple[str, ...]:
    classes = [each.implementation for each in manifest.components] + [manifest.application or "android."]
    own = [name for name in classes if not name.startswith(_LIBRARIES)]
    if manifest.launcher:
        own.append(manifest.launcher.implementation)
    return (f"{manifest.package}.", *{name[: name.rfind(".") + 1] or name for name in own})
