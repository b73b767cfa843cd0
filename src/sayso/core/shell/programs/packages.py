"""The packages that a package manager installs or runs."""

import posixpath
import re
from collections.abc import Iterator

from sayso.core.shell.parts import ANY_MODULE, Part, Run
from sayso.core.shell.paths import Paths
from sayso.core.shell.programs.table import Use
from sayso.core.wording import Message

DEPENDED_ON = "the project's dependencies"

# A name and a version. A URL, a path, an archive or an alias gets its code from somewhere else.
_VERSION = r"[\w^~<>=*][\w.^~<>=*+-]*"
_SPECS = {
    "python": re.compile(r"([A-Za-z0-9][\w.-]*)(?:\[[\w,-]+\])?(?:(?:[<>=!~]=|[<>@])[\w.*,<>=!~+]+)?"),
    "node": re.compile(rf"((?:@[\w.-]+/)?\w[\w.-]*)(?:@{_VERSION})?"),
    "go": re.compile(rf"(\w[\w-]*\.[\w.-]+(?:/\w[\w.-]*)*)(?:@{_VERSION})?"),
    "rust": re.compile(rf"(\w[\w-]*)(?:@{_VERSION})?"),
}
_PLACE = re.compile(r"(?:^|^-\w|[=@]\s*)[\w+]{1,20}://|(?:^|@)[\w-]++(?>\.[\w-]++)++:\w")
_ARCHIVE = re.compile(r"\.(?:whl|zip|tar|tgz|tbz|txz|gz|bz2|xz|py)\b")
_MANIFESTS = {
    "python": "pyproject.toml setup.py setup.cfg uv.toml uv.lock poetry.lock poetry.toml pip.conf",
    "node": "package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml pnpm-workspace.yaml bun.lock "
    ".npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs bunfig.toml",
    "go": "go.mod go.work",
    "rust": "Cargo.toml Cargo.lock rust-toolchain.toml rust-toolchain config.toml build.rs",
}


def _normal(name: str, language: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower() if language == "python" else name


def names_a_host(use: Use) -> bool:
    """Whether a package manager is given a place to fetch from. What follows `--` or a tool's name is not its own."""
    passed_on = len(use.after_dashes) + (len(use.values["text"]) if use.values["package-to-run"] else 0)
    own = use.words[: len(use.words) - passed_on] if use.table.service in _SPECS else []
    return any(_PLACE.search(word.text) for word in (*own, *use.values["package"]))


def in_place_of(code: Part, use: Use, run: Run, paths: Paths) -> Iterator[Part]:
    """If a command only installs or runs packages, a part for each. Otherwise `code`, which is the whole command."""
    language, specs = use.table.service or "", [*use.values["package"], *use.values["package-to-run"]]
    installs = language in _SPECS and use.table.effect == "execute" and "package" in use.table.operands
    if installs and (urls := [word for word in specs if re.search(r"://|^git[@+]|^github:", word.text)]):
        yield from (Part("send", run.text, value=word.text, note=Message("shell.fetches-code")) for word in urls)
    if (
        not installs
        or code.vouched_by
        or use.unlisted
        or "unchecked" in use.traits
        or names_a_host(use)
        or not paths.are_at_home(run.folders)
    ):
        yield code
        return
    own = {_normal(name, language) for name in paths.workspace.dependencies.get(language, ())}
    imports_from_here = any(word.text == "-m" for word in run.words)  # as `python -m pip` does
    part = code._replace(manifests=[*_MANIFESTS[language].split(), *[ANY_MODULE] * imports_from_here])
    lists = [word.text for word in use.values["manifest"]]
    for word in specs:
        if re.fullmatch(r"\.(?:\[[\w,-]+\])?|\./\.\.\.", word.text):
            lists.append("")
        elif (found := _SPECS[language].fullmatch(word.text)) and not _ARCHIVE.search(word.text):
            name = _normal(found[1], language)
            is_own = name in own or (language == "go" and any(name.startswith(each + "/") for each in own))
            yield part._replace(argument="package", value=found[1], vouched_by=DEPENDED_ON if is_own else "")
        else:
            yield code
    for name in lists if lists or specs else [""]:
        is_own = bool(own) and run.folders <= {*paths.workspace.project} and _is_own_list(name, run, paths)
        yield part._replace(
            vouched_by=DEPENDED_ON if is_own else "", manifests=[*part.manifests, *filter(None, [name])]
        )


def _is_own_list(name: str, run: Run, paths: Paths) -> bool:
    is_there = all(paths.exists(posixpath.join(folder, name)) for folder in run.folders)
    return not name or (is_there and bool(re.fullmatch(r"requirements[\w.-]*\.txt", name)))
