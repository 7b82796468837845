"""Which events the app's own activities and dialogs have code for. The screen says the same of its views."""

from collections.abc import Collection
from functools import cached_property

from droidconc.dex.manifest import Manifest
from droidconc.dex.names import descriptor_of
from droidconc.dex.reader import Class
from droidconc.dex.scope import Scope

_KEYS = ("onKeyDown", "onKeyUp", "onKeyLongPress", "dispatchKeyEvent")
_MENUS = ("onCreateOptionsMenu", "onPrepareOptionsMenu", "onCreatePanelMenu", "onMenuOpened")
_TOUCH = ("onTouchEvent", "dispatchTouchEvent")
# By their parameters, which R8 cannot rename: a fragment's or a MenuProvider's menu, and a dialog's key listener.
_LENT_MENU = "(Landroid/view/Menu;Landroid/view/MenuInflater;)V"
_DIALOG_KEY = "(Landroid/content/DialogInterface;ILandroid/view/KeyEvent;)Z"
# Of ActivityInfo's orientations, those that turn from upright to sideways with the device.
_TURNING = {-1, 2, 3, 4, 10, 13}


class Listeners:
    def __init__(self, manifest: Manifest, scope: Scope) -> None:
        self._manifest = manifest
        self._scope = scope

    def keys(self, activity: str, *, in_dialog: bool) -> bool:
        return self._dialog_keys if in_dialog else self._declares(descriptor_of(activity), _KEYS)

    def menu(self, activity: str) -> bool:
        return _LENT_MENU in self._prototypes or self._declares(descriptor_of(activity), _MENUS + _KEYS)

    def touch(self, activity: str) -> bool:
        return self._declares(descriptor_of(activity), _TOUCH)

    def turns(self, activity: str) -> bool:
        return any(each.name == activity and each.orientation in _TURNING for each in self._manifest.components)

    @cached_property
    def _prototypes(self) -> frozenset[str]:
        return frozenset(method.ref.proto for method in self._scope.methods())

    @cached_property
    def _dialog_keys(self) -> bool:
        dialogs = (name for name in self._scope.classes if (self._chain(name)[-1].parent or "").endswith("Dialog;"))
        return _DIALOG_KEY in self._prototypes or any(self._declares(name, _KEYS) for name in dialogs)

    def _chain(self, descriptor: str) -> list[Class]:
        return list(self._scope.program.superclasses(descriptor))

    def _declares(self, descriptor: str, names: Collection[str]) -> bool:
        own = (each for each in self._chain(descriptor) if each.descriptor in self._scope)
        return any(method.ref.name in names for each in own for method in each.declared_methods)
