"""Changes to files: worked out first, then shown, then made with a backup."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path
from tempfile import NamedTemporaryFile, mkdtemp
from typing import Any

from sayso.core.errors import InputError, reading
from sayso.integrations.gateway.servers.config import MAX_SIZE, read_document

_TABLE_OF_SECRETS = re.compile(r'"(?:env|headers|o?auth)"\s*:\s*\{(?>"(?>[^"\\]|\\.)*+"|[^"}])*+')
_VALUE = re.compile(r'("(?>[^"\\]|\\.)*+"\s*:\s*)"(?!\$\{[^"}]*\}")(?>[^"\\]|\\.)*+"')
_IN_A_WORD = re.compile(
    r'(?<=://)[^\s/:@"]{0,200}:[^\s/@"]{1,200}(?=@)|(?i:(?<=key=)|(?<=token=)|(?<=bearer ))[^\s"&]+'
)
_AFTER_A_FLAG = re.compile(r'("--[\w-]{0,40}(?:key|token|secret|password)"\s*,\s*)"(?>[^"\\]|\\.)*+"', re.IGNORECASE)


def masked(text: str) -> str:
    """For the screen: without the values that configuration files keep keys in."""
    text = _TABLE_OF_SECRETS.sub(lambda table: _VALUE.sub(r'\1"..."', table[0]), text)
    return _IN_A_WORD.sub("...", _AFTER_A_FLAG.sub(r'\1"..."', text))


def read_text(path: Path) -> str | None:
    """Exactly as it is, with its BOM and its line ends. None if there is no such file."""
    with reading(path), suppress(FileNotFoundError):
        if path.stat().st_size > 4 * MAX_SIZE:
            raise InputError(f"{path}: larger than {MAX_SIZE:,} characters")
        return path.read_bytes().decode()
    return None


def read_json(path: Path) -> tuple[str, dict[str, Any]]:
    """A file's text, and what it holds. One that is missing or blank is an empty object."""
    text = read_text(path) or ""
    return (text, read_document(path)) if text.lstrip("\ufeff").strip() else ("{}\n", {})


def table(document: dict[str, Any], key: str, path: Path) -> dict[str, Any]:
    if not isinstance(found := document.get(key, {}), dict):
        raise InputError(f"{path}: `{key}` must be an object")
    return found


@dataclass(frozen=True, slots=True)
class Change:
    path: Path
    before: str | None
    after: str | None
    """None deletes the file."""
    summary: str = ""
    """Shown in place of the difference."""

    def diff(self) -> Iterator[str]:
        before, after = (masked(text or "").lstrip("\ufeff").splitlines() for text in (self.before, self.after))
        lines = unified_diff(before, after, lineterm="", n=2)
        return (line.expandtabs(4) for number, line in enumerate(lines) if number > 1)


def change(path: Path, after: str | None, summary: str = "") -> list[Change]:
    """None, if the file is that way already."""
    before = read_text(path)
    return [] if before == after else [Change(path, before, after, summary)]


def _write(path: Path, text: str | None) -> None:
    """All at once, through any link, and with the mode and owner that it had. A new file is its owner's alone."""
    real = Path(os.path.realpath(path))
    if text is None:
        real.unlink()
        return
    real.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=real.parent, prefix=f".{real.name}.", delete=False) as file:
        try:
            file.write(text.encode(errors="backslashreplace"))
            file.flush()
            os.fsync(file.fileno())
            file.close()
            with suppress(FileNotFoundError):
                shutil.copymode(real, file.name)
            with suppress(OSError, AttributeError):  # only root can, and Windows has no owners of this kind
                os.chown(file.name, real.stat().st_uid, real.stat().st_gid)
            os.replace(file.name, real)
        except OSError:
            os.unlink(file.name)
            raise


def back_up(changes: list[Change], own_folder: Path) -> dict[Path, Path]:
    """Copies each file that is about to change, and returns where to."""
    copies, folder = {}, own_folder / "backups"
    try:
        if existing := [each for each in changes if each.before is not None]:
            for each in (own_folder, folder):
                each.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder = Path(mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=folder))
        for number, old in enumerate(existing, 1):
            copies[old.path] = folder / f"{number}-{old.path.name}"
            _write(copies[old.path], old.before)
    except OSError as error:
        raise InputError(f"{folder}: cannot hold a backup, so nothing was changed: {error.strerror}") from None
    return copies


def make(changes: list[Change]) -> None:
    """Makes all of the changes, in order, or none."""
    for each in changes:
        if read_text(each.path) != each.before:
            raise InputError(f"{each.path}: changed in the meantime, so nothing was done; run this again")
    for number, each in enumerate(changes):
        try:
            _write(each.path, each.after)
        except OSError as error:
            for made in reversed(changes[:number]):
                with suppress(OSError):
                    _write(made.path, made.before)
            raise InputError(f"{each.path}: cannot be written, so nothing was changed: {error.strerror}") from None
