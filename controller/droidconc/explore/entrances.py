"""The ways into an app from outside: links, exported activities and broadcasts."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from itertools import product

from droidconc.dex.keys import keys_read
from droidconc.dex.manifest import Component, IntentFilter, Manifest
from droidconc.dex.names import descriptor_of
from droidconc.dex.scope import Scope
from droidconc.explore.choice import Choice, between, pinned
from droidconc.model.broadcasts import BROADCASTS, NUMBER, Broadcast
from droidconc.model.event import Event
from droidconc.model.expr import Value, conjunction, var

_ACTION = "android.intent.action."
_MEDIA = {"audio": "audio", "image": "images"}
_PATHS = {"path": "{}", "pathPrefix": "{}", "pathPattern": "{}", "pathSuffix": "/a{}"}
# A filter can list hundreds of hosts and paths, nearly all of which lead to the same code.
_MAX_LINKS = 8


class Entrances:
    def __init__(self, manifest: Manifest, scope: Scope) -> None:
        self._manifest = manifest
        self._scope = scope
        self.broadcasts = cache(self._broadcasts)

    @cached_property
    def links(self) -> list[Choice]:
        found: dict[str, Choice] = {}
        for activity in self._open("activity"):
            filters = [each for each in activity.filters if _is_link(each)]
            for uri in list(dict.fromkeys(uri for each in filters for uri in _uris(each)))[:_MAX_LINKS]:
                parameters = self._inputs(activity, link=True)
                if not uri.endswith("/"):
                    parameters.pop("path:last", None)  # The filter has settled it.
                found.setdefault(uri, _choice("link", {"uri": uri, **parameters}))
        return list(found.values())

    @cached_property
    def starts(self) -> list[Choice]:
        found = []
        for activity in self._open("activity"):
            extras = self._inputs(activity)
            intents = [intent for each in activity.filters if not _is_link(each) for intent in _intents(each)]
            # With no filter to go by, or to give the launcher its extras, an intent just names the activity.
            if not activity.filters or (activity.is_launcher and extras):
                intents.append(("", "", ""))
            for action, data, mime in dict.fromkeys(intents):
                shared = {"string:android.intent.extra.TEXT": "text"} if action == f"{_ACTION}SEND" else {}
                intent = {"activity": activity.name, "action": action, "data": data, "type": mime}
                found.append(_choice("start", {**intent, **extras, **shared}))
        return found

    def _broadcasts(self, registered: frozenset[str] | None) -> list[Choice]:
        """`registered` holds the actions of the runtime receivers; None where the target cannot tell."""
        declared = {
            action
            for receiver in self._own("receiver")
            for each in receiver.filters
            for action in each.actions
            if action in BROADCASTS and self._manifest.target_sdk <= BROADCASTS[action].manifest_until
        }
        listening = self._named if registered is None else registered
        permitted = {"", *(name.removeprefix("android.permission.") for name in self._manifest.permissions)}
        found = [
            choice
            for action, broadcast in BROADCASTS.items()
            if (action in declared and broadcast.permission in permitted) or action in listening
            for choice in _system(action, broadcast)
        ]
        return found + self._custom

    @cached_property
    def _custom(self) -> list[Choice]:
        """Actions of the app's own that any app may send. One of Android's is protected, or needs what only it has."""
        return [
            _choice("broadcast", {"action": action, "data": "", **self._inputs(receiver)})
            for receiver in self._open("receiver")
            for each in receiver.filters
            for action in each.actions
            if not each.data and not action.startswith(("android.", "com.android.internal."))
        ]

    @cached_property
    def _named(self) -> frozenset[str]:
        """The system's actions that the app's code spells out."""
        return frozenset(
            text
            for method in self._scope.methods()
            for instruction in method.code().instructions
            if instruction.name == "const-string"
            and (text := method.owner.dex.string(instruction.operand)) in BROADCASTS
        )

    def _own(self, kind: str) -> list[Component]:
        components = (each for each in self._manifest.components if each.kind == kind and each.enabled)
        return [each for each in components if descriptor_of(each.implementation) in self._scope]

    def _open(self, kind: str) -> list[Component]:
        return [each for each in self._own(kind) if each.is_open]

    def _inputs(self, component: Component, *, link: bool = False) -> dict[str, Value | range]:
        """Text starts as a digit, which also passes where a number is expected."""
        starts: dict[str, Value | range] = {"int": 1, "long": 1, "float": 1, "boolean": range(2)}
        keys = keys_read(self._scope, component.implementation)
        wanted = [key for key in keys if key.startswith(("query:", "path:")) == link]
        return {key: starts.get(key.partition(":")[0], "1") for key in wanted}


def _choice(kind: str, parameters: Mapping[str, Value | range]) -> Choice:
    ranges = {name: value for name, value in parameters.items() if isinstance(value, range)}
    values = {name: value[len(value) // 2] if isinstance(value, range) else value for name, value in parameters.items()}
    domain = conjunction(between(var("I", name), each.start, each.stop) for name, each in ranges.items())
    return Choice(Event(kind, tuple(values.items())), domain)


def _system(action: str, broadcast: Broadcast) -> Iterator[Choice]:
    for extras in broadcast.extras:
        choice = _choice("broadcast", {"action": action, "data": broadcast.data, **extras})
        # What the system always sends stays as it is. Only a caller's number and a message's words are free.
        fixed = [
            name
            for name, value in extras.items()
            if not isinstance(value, range) and value != NUMBER and name != "string:body"
        ]
        yield choice._replace(domain=conjunction([choice.domain, pinned(choice.event, fixed)]))


def _values(intent_filter: IntentFilter, attribute: str) -> list[str]:
    # A value that names a resource is a number here.
    return [each[attribute] for each in intent_filter.data if each.get(attribute, "@")[:1] != "@"]


def _is_link(intent_filter: IntentFilter) -> bool:
    views = f"{_ACTION}VIEW" in intent_filter.actions and "android.intent.category.DEFAULT" in intent_filter.categories
    schemes = set(_values(intent_filter, "scheme")) - {"file", "content"}
    return views and bool(schemes) and not _values(intent_filter, "mimeType")


def _uris(intent_filter: IntentFilter) -> Iterator[str]:
    """Android pools the attributes of a filter's <data> elements. One scheme stands for the others."""
    scheme = max(set(_values(intent_filter, "scheme")) - {"file", "content"})
    hosts = [host.replace("*", "www") for host in _values(intent_filter, "host")] or ["example.com"]
    port = "".join(f":{each}" for each in _values(intent_filter, "port")[:1])
    paths = [
        form.format(_instance(path) if attribute == "pathPattern" else path)
        for attribute, form in _PATHS.items()
        for path in _values(intent_filter, attribute)
    ]
    for host, path in product(hosts, paths or ["/"]):
        yield f"{scheme}://{host}{port}/{path.removeprefix('/')}"


def _instance(pattern: str) -> str:
    """A path that matches one of Android's simple globs."""
    return re.sub(r"(?:\\(.)|(\.)|(.))\*?", lambda match: "1" if match[2] else match[1] or match[3], pattern)


def _intents(intent_filter: IntentFilter) -> Iterator[tuple[str, str, str]]:
    """The action, data and type of each well-formed intent that can be made for a filter."""
    types = _values(intent_filter, "mimeType")
    media = next((mime for mime in types if mime.partition("/")[0] in _MEDIA), None)
    for action in intent_filter.actions:
        name = action.removeprefix(_ACTION)
        if name == "MAIN":
            if "android.intent.category.LAUNCHER" not in intent_filter.categories:
                yield action, "", ""
        elif not intent_filter.data:
            yield action, "", ""
        elif name in ("SEND", "PROCESS_TEXT"):
            if {"text/plain", "text/*", "*/*"} & {*types}:
                yield action, "", "text/plain"
        elif name in ("GET_CONTENT", "PICK") and types:
            yield action, "", types[0]
        elif media and name in ("VIEW", "EDIT"):
            yield action, f"content://media/external/{_MEDIA[media.partition('/')[0]]}/media/1", media
