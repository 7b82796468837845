"""Which classes are the app's own: by their names, by the build's mapping, or failing both by what refers to what."""

import hashlib
import json
from pathlib import Path

from droidconc.cache import cached
from droidconc.dex.manifest import Manifest
from droidconc.dex.mapping import Mapping
from droidconc.dex.minified import HOST_SHARE, find_own, is_nameless
from droidconc.dex.names import name_of, shared_package
from droidconc.dex.program import Program
from droidconc.dex.reader import Class
from droidconc.dex.references import parts_of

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
_LONGEST_DOMAIN_END = 5
# Unrelated authors share these beginnings.
_SHARED = ("com.android.", "com.example.", "com.github.", "com.google.", "io.github.", "org.apache.")


def own_classes(program: Program, manifest: Manifest, mapping: Mapping) -> tuple[set[Class], str]:
    """The classes, and what told them apart."""
    roots = own_packages(manifest)
    if mapping:
        return {each for each in program.classes.values() if _holds(each, roots, mapping)}, "mapping"
    own = {each for descriptor, each in program.classes.items() if name_of(descriptor).startswith(roots)}
    nameless = {each for name, each in program.classes.items() if each not in own and is_nameless(name, roots)}
    if not nameless:
        return own, "names"

    def infer(scratch: Path) -> Path:
        found = find_own(parts_of(program), own, nameless, roots[0].rstrip("."))
        (file := scratch / "scope.json").write_text(json.dumps([each.descriptor for each in found]))
        return file

    descriptors = json.loads(cached(f"scopes/{_key(program, roots)}.json", infer).read_text())
    found = {program.classes[each] for each in descriptors}
    return found, "names" if found == own else "references"


def own_packages(manifest: Manifest) -> tuple[str, ...]:
    """Each ends in a dot. The first is the one that holds the launcher."""
    launcher = manifest.launcher.implementation if manifest.launcher else f"{manifest.package}.Main"
    named = [launcher, *filter(None, [manifest.application])]
    authors = {_author(f"{manifest.package}."), *(_author(name) for name in named if not name.startswith(_LIBRARIES))}
    named += [each.implementation for each in manifest.components]
    own = {launcher, *(name for name in named if _author(name) in authors and not name.startswith(_LIBRARIES))}
    # The code's package may differ from the one that the app is published under.
    common = shared_package(name for name in own if _author(name) == _author(launcher))
    main = f"{manifest.package}." if launcher.startswith(f"{manifest.package}.") else f"{common}."
    return (main, f"{manifest.package}.", *map(_package, own))


def _key(program: Program, roots: tuple[str, ...]) -> str:
    """Of all that the inference depends on, its own code included."""
    sources = (file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.*")))
    digest = hashlib.sha256(repr((roots[0], sorted(roots))).encode())
    for data in (*sources, *(file.data for file in program.files)):
        digest.update(data)
    return digest.hexdigest()[:32]


def _package(name: str) -> str:
    return name[: name.rfind(".") + 1] or name


def _author(name: str) -> tuple[str, ...]:
    """Such as com.squareup. A first part too long for a domain's end is the author by itself."""
    parts = name.split(".")[:-1]
    is_domain = len(parts[0] if parts else "") <= _LONGEST_DOMAIN_END
    return (*parts[: 3 if name.startswith(_SHARED) else 2 if is_domain else 1],)


def _holds(definition: Class, roots: tuple[str, ...], mapping: Mapping) -> bool:
    name = name_of(definition.descriptor)
    if mapping.original(name).startswith(roots):
        return True
    if not mapping.may_hold(name, roots):
        return False
    methods = [each for each in definition.declared_methods if each.has_code]
    own = sum(any(source.startswith(roots) for source in mapping.names_of(each.ref)) for each in methods)
    return own > (0 if definition.may_be_merged else HOST_SHARE * len(methods))
