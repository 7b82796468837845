"""Decides by content, not by time, whether a product is up to date."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from droidconc.targets.sandbox import jars

# Every product depends on how it is built.
RECIPES = [Path(__file__).parent, jars.LOCK]


def files_under(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if path.is_file() and "__pycache__" not in path.parts)


def fingerprint(inputs: Iterable[Path]) -> str:
    """A digest of files and folders that stays the same when they move."""
    digest = hashlib.sha256()
    for root in inputs:
        for file in files_under(root) if root.is_dir() else [root]:
            digest.update(bytes(file.relative_to(root)) + b"\0" + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:20]


def refresh(product: Path, inputs: Iterable[Path], make: Callable[[], object]) -> bool:
    """Calls `make` unless `product` was last made from the same inputs. Says whether it did."""
    stamp = product.with_name(f".{product.name}.stamp")
    current = fingerprint(inputs)
    if product.exists() and stamp.exists() and stamp.read_text() == current:
        return False
    stamp.unlink(missing_ok=True)
    make()
    stamp.write_text(current)
    return True
