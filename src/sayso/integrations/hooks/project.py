"""What a project's own files say of it: its remotes and its dependencies. A file that cannot be read says nothing."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

MAX_FILE = 1 << 20

_SECTION = re.compile(r'\s*\[\s*([\w.-]+)(?:\s+"([^"]*)")?\s*\]')
_URL = re.compile(r'\s*(url|pushurl)\s*=\s*"?([^\s"]+)"?\s*(?:[#;].*)?', re.IGNORECASE)
# With `@` or `:` after it, a name is not the registry's package.
_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*+)(?>\[[^\]]*\])?+\s*+(?:[<>=!~;(#\\]|$)")
_GO_REQUIRE = re.compile(r"^require[ \t]*(?:\(([^()]*)\)|(.*))", re.MULTILINE)


def read_small(path: Path) -> str:
    """Empty unless it is a plain file within the limit. A pipe by that name would block the hook."""
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= MAX_FILE:
            return path.read_text(encoding="utf-8-sig", errors="replace")
    return ""


def repository(folder: Path) -> Path | None:
    """The `.git` that has the configuration for a folder. All the worktrees of a repository have the same one."""
    for above in (folder, *folder.parents):
        if pointer := read_small(git := above / ".git").removeprefix("gitdir:").strip():
            git = above / pointer
        with suppress(OSError, ValueError):
            if git.is_dir():
                return (git / read_small(git / "commondir").strip()).resolve()
    return None


def remotes(git: Path) -> dict[str, str]:
    """From a remote's name to where a push goes. One that pushes to several places is left out."""
    found: dict[str, dict[str, list[str]]] = {}
    name = None
    for line in read_small(git / "config").splitlines():
        if section := _SECTION.match(line):
            name, line = section[2] if section[1].lower() == "remote" else None, line[section.end() :]
        if name and (url := _URL.fullmatch(line)):
            found.setdefault(name, {}).setdefault(url[1].lower(), []).append(url[2])
    pushed = {name: urls.get("pushurl") or urls["url"] for name, urls in found.items()}
    return {name: urls[0] for name, urls in pushed.items() if len(urls) == 1}


def values_at(document: Any, *path: str) -> list[Any]:
    """The values at a path of keys, in which `*` is any key."""
    values = [document]
    for key in path:
        tables = [value for value in values if isinstance(value, dict)]
        values = [value for table in tables for name, value in table.items() if key in ("*", name)]
    return values


def _requirements(lines: list[Any]) -> Iterator[str]:
    return (found[1] for line in lines if isinstance(line, str) and (found := _REQUIREMENT.match(line)))


def _from_registry(tables: list[Any]) -> Iterator[str]:
    """A stranger may own, in the registry, the name of a package that comes from a path or a repository."""
    for name, source in (entry for table in tables if isinstance(table, dict) for entry in table.items()):
        if isinstance(source, dict) and source.keys().isdisjoint(("path", "git", "url", "workspace", "registry")):
            yield str(source.get("package", name))
        elif isinstance(source, str) and ":" not in source and "/" not in source:
            yield name


def _pyproject(text: str) -> Iterator[str]:
    document = tomllib.loads(text)
    places = "project.dependencies project.optional-dependencies.* dependency-groups.* build-system.requires"
    lists = [
        each for place in places.split() for each in values_at(document, *place.split(".")) if isinstance(each, list)
    ]
    elsewhere = {
        name for table in values_at(document, "tool", "uv", "sources") if isinstance(table, dict) for name in table
    }
    yield from (name for each in lists for name in _requirements(each) if name not in elsewhere)
    for place in ("dependencies", "dev-dependencies", "group.*.dependencies"):
        poetry = _from_registry(values_at(document, "tool", "poetry", *place.split(".")))
        yield from (name for name in poetry if name != "python")


def _pipfile(text: str) -> Iterator[str]:
    document = tomllib.loads(text)
    return _from_registry(values_at(document, "packages") + values_at(document, "dev-packages"))


def _package_json(text: str) -> Iterator[str]:
    document, keys = json.loads(text), ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
    return _from_registry([table for key in keys for table in values_at(document, key)])


def _go_mod(text: str) -> Iterator[str]:
    blocks = _GO_REQUIRE.findall(re.sub("//.*", "", text))
    return (words[0] for block in blocks for line in "".join(block).splitlines() if (words := line.split()))


def _cargo(text: str) -> Iterator[str]:
    document = tomllib.loads(text)
    holders = [document, *values_at(document, "workspace"), *values_at(document, "target", "*")]
    keys = ("dependencies", "dev-dependencies", "build-dependencies")
    return _from_registry([table for holder in holders for key in keys for table in values_at(holder, key)])


_MANIFESTS: dict[str, tuple[str, Callable[[str], Iterator[str]]]] = {
    "pyproject.toml": ("python", _pyproject),
    "Pipfile": ("python", _pipfile),
    "requirements*.txt": ("python", lambda text: _requirements(text.splitlines())),
    "requirements/*.txt": ("python", lambda text: _requirements(text.splitlines())),
    "package.json": ("node", _package_json),
    "go.mod": ("go", _go_mod),
    "Cargo.toml": ("rust", _cargo),
}


def manifests(folder: Path) -> Iterator[tuple[Path, str, list[str]]]:
    """Each manifest in a folder, with its language and the packages that it takes from that language's registry."""
    for pattern, (language, names_in) in _MANIFESTS.items():
        with suppress(OSError, ValueError, RecursionError):
            for path in folder.glob(pattern):
                yield path, language, sorted(set(names_in(read_small(path))))
