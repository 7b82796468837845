"""How a worker opens its copy of the app."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from droidconc.dex.mapping import Mapping
from droidconc.dex.splits import find_apks
from droidconc.errors import InputError
from droidconc.runner.app import AppRunner, open_app
from droidconc.steering.rules import Config
from droidconc.targets.device.options import DeviceOptions


@dataclass(frozen=True)
class Recipe:
    target: str
    scope: Sequence[str] = ()
    config: Config = field(default_factory=Config)
    seed: int = 0
    device: DeviceOptions | None = None
    mapping: Mapping | None = None

    def __call__(self, *, passive: bool = False) -> AbstractContextManager[AppRunner]:
        """`passive` leaves an app on a device as a person is using it."""
        settings: dict[str, Any] = {"scope": self.scope, "mapping": self.mapping, "seed": self.seed}
        settings |= {"summaries": self.config.summaries, "steering": self.config.steering}
        if self.device is None:
            return open_app(Path(self.target), **settings)
        from droidconc.runner.device import open_device

        return open_device(self.target, self.device, passive=passive, **settings)

    def files(self) -> dict[str, bytes]:
        """The user's APK, for a host that cannot see it. A folder of splits goes whole."""
        path = Path(self.target)
        try:
            if path.is_dir():
                return {f"{path.resolve().name}/{each.name}": each.read_bytes() for each in find_apks(path)}
            return {path.name: path.read_bytes()} if path.exists() or self.device is None else {}
        except OSError as error:
            raise InputError(f"cannot read {error.filename}: {error.strerror}") from error

    def unpacked(self, files: dict[str, bytes], folder: Path) -> Recipe:
        """The same with those files, which are written into `folder`."""
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return replace(self, target=str(next(folder.glob("*"), self.target)))
