"""Whether the words that are a small language only print. Those of sed, awk, printf and test can also run commands."""

import re

from sayso.core.shell.programs.table import Use
from sayso.core.shell.words import HOLE, Word

# GNU and BSD disagree on a delimiter inside brackets, so none may be there.
_REGEX = r"(?>(?!{0})[^\\\n\[]|\\.|\[\^?+\]?+(?>\[:\w+:\]|(?!{0}|\[[:.=])[^\]\n\\]|\\(?!{0})[^\]\n\[])*+\])*+"
_ADDRESS = rf"(?:\d++(?:~\d++)?|\$|[+~]\d++|/{_REGEX.format('/')}/[IM]*+)"
_SED_COMMAND = re.compile(
    rf"""[\s;]*+(?:{_ADDRESS}(?:\ *+,\ *+{_ADDRESS})?)?[\ !]*+
    (?: \{{
      | (?: [pPdDnNgGhHxz=}}] | [qQl]\ *+\d*+
          | s(?P<s>[/|\#,@:!%~_+=]){_REGEX.format("(?P=s)")}(?P=s)(?>(?!(?P=s))[^\\\n]|\\[\s\S])*+(?P=s)[gpiImM\d]*+
          | y/[^/\\\n]*+/[^/\\\n]*+/
          | [:bt]\ *+\w*+(?=[;\n]|\Z)
        )\ *+(?=[;\n}}]|\Z)
      | [aic](?>[^\\\n]|\\[\s\S])*+
    )[\s;]*+""",
    re.VERBOSE,
)
_AWK_ACTS = re.compile(r"system|getline|ARGV|ARGC|SYMTAB|extension|@|\\\n|(?<!\|)\|(?!\|)")
_FORMAT_ACTS = re.compile(r"%[^a-zA-Z%{]{0,40}[hjlLtz]*n|%[^a-zA-Z%{]{40}|%output|^@")  # printf assigns; curl writes
_PLAIN_OPTIONS = {"pipefail", "errexit", "nounset", "xtrace", "+e", "+x", "+u"}
# A `/` starts a regular expression after an operator, and divides after a field, a number or a variable in capitals.
_AWK_TOKEN = re.compile(
    rf"""(?P<before>(?:\A|[(,{{}};!~&|\n])\ *+)(?P<regex>/{_REGEX.format("/")}/)
    | (?P<string>"(?>[^"\\\n]|\\.)*+")
    | (?:\d++|NR|NF|\])\ *+/(?!=) | \w++ | [^"/\#\\]""",
    re.VERBOSE,
)


def only_print(use: Use) -> bool:
    scripts = {role: [word.text for word in use.values[role]] for role in ("sed", "awk", "format", "option")}
    return (
        not any(HOLE in script for each in scripts.values() for script in each)
        and sed_only_prints("\n".join(scripts["sed"]))
        and all(map(awk_only_prints, scripts["awk"]))
        and not (scripts["awk"] and any(map(_may_connect, use.values["file"])))
        and all(word.is_known and ":" not in word.text for word in use.values["archive"])  # tar connects to `host:a`
        and not any(_FORMAT_ACTS.search(script.replace("%%", "")) for script in scripts["format"])
        and set(scripts["option"]) <= _PLAIN_OPTIONS
        and (use.table.operands != "condition" or _only_tests(use.words))
    )


def _may_connect(file: Word) -> bool:
    """To gawk, a file under `/inet` is a connection."""
    return file.text.startswith("/inet") or (not file.is_known and "/inet".startswith(file.text.partition(HOLE)[0]))


def _only_tests(words: list[Word]) -> bool:
    """`test -v 'a[$(cmd)]'` runs the command."""
    may_be_v = (one.text == "-v" or one.text.startswith((HOLE, "-" + HOLE)) for one in words)
    has_subscript = [not word.is_known or "[" in word.text for word in words[1:]]
    return not any(word.splits for word in words) and not any(map(all, zip(may_be_v, has_subscript, strict=False)))


def sed_only_prints(script: str) -> bool:
    at = 0
    while at < len(script):
        if not (command := _SED_COMMAND.match(script, at)):
            return False
        at = command.end()
    return True


def awk_only_prints(script: str) -> bool:
    code, at = [], 0
    while token := _AWK_TOKEN.match(script, at):
        code.append(token["before"] + "0" if token["regex"] else "0" if token["string"] else token[0])
        at = token.end()
    if at < len(script):  # awks may differ on what is a string from here on, so all of it is read as code
        return not _AWK_ACTS.search(script) and ">" not in script.partition("print")[2]
    bare = "".join(code)
    return not _AWK_ACTS.search(bare) and not any(map(_redirects, re.split("[;{}]", bare)))


def _redirects(statement: str) -> bool:
    """Inside brackets, `>` compares."""
    depth = 0
    for letter in statement.partition("print")[2]:
        depth += (letter in "([") - (letter in ")]")
        if letter == ">" and (depth <= 0 or statement.count("print") > 1):
            return True
    return False
