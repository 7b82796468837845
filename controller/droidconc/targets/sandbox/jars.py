"""Jars pinned by checksum, fetched from Maven Central on first use.

Every run comes through here, so a cached jar costs one `stat`, and jgo and rich are imported only to download.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from droidconc.cache import cache_folder, cached, sha256_of
from droidconc.errors import TargetError

LOCK = Path(__file__).with_name("jars.lock")
MIRROR_VARIABLE = "DROIDCONC_MAVEN_MIRROR"

Advance = Callable[[int], None]


class Pin(NamedTuple):
    """One line of a lock file."""

    sha256: str
    size: int
    coordinate: str  # group:artifact:version

    @property
    def entry(self) -> str:
        """Its place in the cache. Robolectric finds the framework's jar by Maven's file name, so that is kept."""
        _, artifact, version = self.coordinate.split(":")
        return f"jars/{self.sha256[:16]}/{artifact}-{version}.jar"

    @property
    def path(self) -> Path:
        return cache_folder() / self.entry


def classpath() -> list[Path]:
    """The jars that the sandbox runs on, with Android's framework last."""
    return fetch(read_lock(LOCK))


def read_lock(lock: Path) -> list[Pin]:
    rows = (line.split() for line in lock.read_text().splitlines() if not line.startswith("#"))
    return [Pin(sha256, int(size), coordinate) for sha256, size, coordinate in rows]


def fetch(pins: Sequence[Pin]) -> list[Path]:
    """The path of each jar, after downloading those that the cache lacks."""
    if missing := [pin for pin in pins if not pin.path.exists()]:
        with _progress(missing) as start:
            for pin in missing:
                cached(pin.entry, partial(_download_verified, pin, start(pin)))
    return [pin.path for pin in pins]


def download(coordinate: str, folder: Path, advance: Advance = lambda _: None) -> Path:
    """Downloads one jar to somewhere under `folder`, unverified. `advance` is told the size of each chunk."""
    from jgo.maven import MavenContext, PythonResolver
    from requests import RequestException

    mirror = os.environ.get(MIRROR_VARIABLE)
    context = MavenContext(
        resolver=PythonResolver(progress_callback=lambda _name, _size: nullcontext(advance)),
        repo_cache=folder,
        local_repos=[],
        remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
        timeout=60,
    )
    group, artifact, version = coordinate.split(":")
    try:
        return context.project(group, artifact).at_version(version).artifact().resolve()
    except (RequestException, RuntimeError) as error:
        # jgo raises RuntimeError for every HTTP status but 200.
        cause = "the server does not offer it" if isinstance(error, RuntimeError) else type(error).__name__
        raise TargetError(
            f"cannot download {coordinate} ({cause}); check the network, or set {MIRROR_VARIABLE} to a mirror's URL"
        ) from error


def _download_verified(pin: Pin, advance: Advance, scratch: Path) -> Path:
    jar = download(pin.coordinate, scratch, advance)
    if sha256_of(jar) != pin.sha256:
        raise TargetError(
            f"the download of {pin.coordinate} does not match its pinned checksum, and was discarded; "
            "try again, and check any proxy or mirror"
        )
    return jar


@contextmanager
def _progress(pins: Sequence[Pin]) -> Iterator[Callable[[Pin], Advance]]:
    """Shows one bar for all the jars on a terminal, and a line for each elsewhere. Yields what announces a jar."""
    from rich.console import Console
    from rich.filesize import decimal
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True)
    total = sum(pin.size for pin in pins)
    console.out(f"Downloading {decimal(total)} of jars, once, to {cache_folder()}", highlight=False)
    bar = Progress(
        BarColumn(), DownloadColumn(), TimeRemainingColumn(), "{task.description}", console=console, transient=True
    )
    task = bar.add_task("", total=total)

    def start(pin: Pin) -> Advance:
        bar.update(task, description=pin.path.name)
        if not console.is_terminal:
            console.out(f"  {pin.path.name} ({decimal(pin.size)})", highlight=False)
        return partial(bar.advance, task)

    with bar if console.is_terminal else nullcontext():
        yield start
