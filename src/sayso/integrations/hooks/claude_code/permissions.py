"""Claude Code's rules for commands, in the words of `known.command`. Claude Code applies its deny rules itself."""

import re

from sayso.integrations.hooks.claude_code.configuration import Configuration

_RULE_IN_A_LIST = re.compile(r"\w++(?>\((?>\\.|[^\\)])*+\))?+")
_ESCAPED = re.compile(r"\\([()\\])")
_STAR_BETWEEN_WORDS = re.compile(r"(?<= )\*(?= )")


def split(rules: str) -> list[str]:
    """Rules with commas or spaces between them, as `--allowedTools` and a skill's `allowed-tools` take them."""
    return _RULE_IN_A_LIST.findall(rules)


def _pattern(written: str) -> str:
    """From `npm test:*` or `npm test *` to `npm test **`. There a `*` runs across words, and here it stays in one."""
    if written.endswith((":*", " *")):
        written = f"{written[:-2]} **"
    elif written.endswith("*"):
        written += " **"
    return _STAR_BETWEEN_WORDS.sub("* **", written)


def commands(rules: list[str]) -> list[str]:
    """The patterns of the rules that are about Bash. A pattern cannot hold a literal `*`, so such a rule has none."""
    written = [_ESCAPED.sub(r"\1", rule[5:-1]) for rule in rules if rule.startswith("Bash(") and rule.endswith(")")]
    return [_pattern(each) for each in written if each and "\\*" not in each]


def allow_rules(configuration: Configuration, of_skills: list[str]) -> list[str]:
    layers = [layer for layer in configuration.layers if layer.texts("permissions.allow")]
    managed = [layer for layer in configuration.layers if layer.source == "managed"]
    if any(layer.get("allowManagedPermissionRulesOnly") for layer in managed):
        return [rule for layer in managed for rule in layer.texts("permissions.allow")]
    given = configuration.launch.values("--allowedTools", "--allowed-tools")
    saved = [layer.texts("permissions.allow") for layer in layers if not configuration.is_a_strangers(layer)]
    return [rule for rules in (*saved, *map(split, given), of_skills) for rule in rules]
