"""What the controller needs of AndroidManifest.xml."""

import logging
from dataclasses import dataclass
from typing import Any

from pyaxmlparser.axmlprinter import AXMLPrinter

from droidconc.dex.names import names_called
from droidconc.errors import InputError

_ANDROID = "{http://schemas.android.com/apk/res/android}"
_TAGS = ("activity", "activity-alias", "service", "receiver", "provider")

logging.getLogger("pyaxmlparser").setLevel(logging.CRITICAL)  # It warns of much that Android accepts.


@dataclass(frozen=True)
class IntentFilter:
    actions: tuple[str, ...]
    categories: tuple[str, ...]
    data: tuple[dict[str, str], ...]  # The attributes of each <data>.


@dataclass(frozen=True)
class Component:
    kind: str  # activity, service, receiver or provider.
    name: str
    implementation: str  # Differs from the name for an alias.
    enabled: bool
    exported: bool
    filters: tuple[IntentFilter, ...]
    permission: str = ""  # What another app must hold to use it.
    orientation: int = -1  # One of ActivityInfo's SCREEN_ORIENTATION numbers.
    process: str = ""  # If it names one.

    @property
    def is_open(self) -> bool:
        """Whether any app may use it."""
        return self.exported and not self.permission

    @property
    def is_launcher(self) -> bool:
        return self.enabled and any(
            "android.intent.action.MAIN" in each.actions and "android.intent.category.LAUNCHER" in each.categories
            for each in self.filters
        )


@dataclass(frozen=True)
class Manifest:
    package: str
    application: str | None
    permissions: tuple[str, ...]
    components: tuple[Component, ...]
    target_sdk: int = 1
    process: str = ""  # If the application names one.
    version: str = ""
    split: str = ""  # Its name; "" for a base APK.
    needs_splits: bool = False

    @property
    def activities(self) -> list[str]:
        return sorted({each.implementation for each in self.components if each.kind == "activity"})

    def activities_named(self, text: str) -> list[str]:
        return names_called(text, self.activities)

    def activity_named(self, text: str) -> str | None:
        """For where the user must mean only one."""
        if len(named := self.activities_named(text)) > 1:
            raise InputError(f"{text} could be any of {', '.join(named)}")
        return next(iter(named), None)

    @property
    def launcher(self) -> Component | None:
        return next((each for each in self.components if each.kind == "activity" and each.is_launcher), None)


def parse_manifest(data: bytes) -> Manifest:
    """Raises ValueError if the data is not a compiled manifest."""
    try:
        root = AXMLPrinter(data).get_xml_obj()
    except Exception as error:  # The parser has no error type of its own.
        raise ValueError("it cannot be parsed") from error
    if root is None or not root.get("package"):
        raise ValueError("it is not a compiled manifest with a package name")
    package = root.get("package")

    def qualify(name: str) -> str:
        return f"{package}.{name.lstrip('.')}" if name.startswith(".") or "." not in name else name

    def component(element: Any) -> Component:
        attributes = _attributes(element)
        name = attributes.get("name", "")
        filters = tuple(_filter(each) for each in element.findall("intent-filter"))
        return Component(
            kind=element.tag.removesuffix("-alias"),
            name=qualify(name),
            implementation=qualify(attributes.get("targetActivity", name)),
            enabled=attributes.get("enabled") != "false",
            exported=attributes.get("exported", "true" if filters else "false") == "true",
            filters=filters,
            permission=attributes.get("permission", _attributes(element.getparent()).get("permission", "")),
            process=attributes.get("process", ""),
            orientation=_number(attributes.get("screenOrientation"), -1),
        )

    sdk = next(map(_attributes, root.findall("uses-sdk")), {})
    application = next(iter(_names(root, "application")), None)
    settings = _attributes(root) | next(map(_attributes, root.findall("application")), {})
    marks = {each.get("name"): each.get("value") for each in map(_attributes, root.findall("application/meta-data"))}
    required = (settings.get("isSplitRequired"), marks.get("com.android.vending.splits.required"))
    return Manifest(
        package=package,
        application=qualify(application) if application else None,
        permissions=_names(root, "uses-permission"),
        components=tuple(component(each) for each in root.findall("application/*") if each.tag in _TAGS),
        process=next(map(_attributes, root.findall("application")), {}).get("process", ""),
        target_sdk=_number(sdk.get("targetSdkVersion", sdk.get("minSdkVersion")), 1),
        version=settings.get("versionCode", ""),
        split=root.get("split", ""),
        needs_splits="true" in required or bool(settings.get("requiredSplitTypes")),
    )


def _attributes(element: Any) -> dict[str, str]:
    return {key.removeprefix(_ANDROID): value for key, value in element.attrib.items()}


def _number(text: str | None, default: int) -> int:
    """The default also stands for a value that names a resource."""
    return int(text) if text and text.isdecimal() else default


def _names(parent: Any, tag: str) -> tuple[str, ...]:
    return tuple(name for element in parent.findall(tag) if (name := _attributes(element).get("name")))


def _filter(element: Any) -> IntentFilter:
    data = tuple(_attributes(each) for each in element.findall("data"))
    return IntentFilter(_names(element, "action"), _names(element, "category"), data)
