"""How a worker opens its copy of the app."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from droidconc.errors import InputError
from droidconc.runner.app import AppRunner
from droidconc.targets.device.options import DeviceOptions


@dataclass(frozen=True)
class Recipe:
    open: Callable[["Recipe"], AbstractContextManager[AppRunner]]
    target: str
    scope: Sequence[str]
    config: Path | None
    seed: int
    device: DeviceOptions | None = None

    def __call__(self) -> AbstractContextManager[AppRunner]:
        return self.open(self)

    def files(self) -> dict[str, bytes]:
        """The user's files that it names, for a host that cannot see them. A folder of splits goes whole."""
        found: dict[str, bytes] = {}
        try:
            for role, path in (("target", Path(self.target)), ("config", self.config)):
                if path is not None and path.is_dir():
                    found |= {
                        f"{role}/{path.resolve().name}/{each.name}": each.read_bytes() for each in path.glob("*.apk")
                    }
                elif path is not None and (path.exists() or role == "config" or self.device is None):
                    found[f"{role}/{path.name}"] = path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {error.filename}: {error.strerror}") from error
        return found

    def unpacked(self, files: dict[str, bytes], folder: Path) -> "Recipe":
        """The same with those files, which are written into `folder`."""
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        target, config = (next(folder.glob(f"{role}/*"), None) for role in ("target", "config"))
        return replace(self, target=str(target or self.target), config=config)
