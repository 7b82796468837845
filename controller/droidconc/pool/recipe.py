"""How a worker opens its copy of the app."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from droidconc.config import Config
from droidconc.errors import InputError
from droidconc.runner.app import AppRunner, open_app
from droidconc.targets.device.options import DeviceOptions


@dataclass(frozen=True)
class Recipe:
    target: str
    scope: Sequence[str] = ()
    config: Config = field(default_factory=Config)
    seed: int = 0
    device: DeviceOptions | None = None

    def __call__(self, *, passive: bool = False) -> AbstractContextManager[AppRunner]:
        """`passive` leaves an app on a device as a person is using it."""
        scope, summaries, steering, seed = self.scope, self.config.summaries, self.config.steering, self.seed
        if self.device is None:
            return open_app(Path(self.target), scope=scope, summaries=summaries, steering=steering, seed=seed)
        from droidconc.runner.device import open_device

        return open_device(
            self.target, self.device, scope=scope, summaries=summaries, steering=steering, seed=seed, passive=passive
        )

    def files(self) -> dict[str, bytes]:
        """The user's APK, for a host that cannot see it. A folder of splits goes whole."""
        path = Path(self.target)
        try:
            if path.is_dir():
                return {f"{path.resolve().name}/{each.name}": each.read_bytes() for each in path.glob("*.apk")}
            return {path.name: path.read_bytes()} if path.exists() or self.device is None else {}
        except OSError as error:
            raise InputError(f"cannot read {error.filename}: {error.strerror}") from error

    def unpacked(self, files: dict[str, bytes], folder: Path) -> "Recipe":
        """The same with those files, which are written into `folder`."""
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return replace(self, target=str(next(folder.glob("*"), self.target)))
