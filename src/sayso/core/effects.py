"""What each `effect` of a policy means. Everything else reads these traits, and never an effect's name.

The table in docs/policy.md is made from this one.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

EffectName = Literal["read", "transform", "open", "write", "send", "irreversible", "execute", "upload", "remember"]


@dataclass(frozen=True, kw_only=True)
class Effect:
    name: EffectName | None
    """None for a tool that the policy does not list."""
    does: str = ""
    runs_unasked_when: str = ""

    # What it does.
    only_looks: bool = False
    """It reaches nobody, and changes nothing."""
    opens: bool = False
    """It requests a URL. That needs only to have been shown, and is held to the link budget."""
    changes: bool = False
    """It leaves something behind, so a value in it may come back in a record."""
    writes: bool = False
    """It leaves text where the agent can read it back."""
    sends: bool = False
    """Its content reaches someone."""
    is_final: bool = False
    """It cannot be undone, so the user's current message must ask for it, and only once."""
    runs_code: bool = False
    """Its arguments are code, which no word of the user's proves."""
    remembers: bool = False
    uploads: bool = False
    """It sends a file away, which always asks."""

    # What follows for its result.
    result_is_the_models: bool = False
    """The model chose every word of the result, so it shows no URL and holds no record."""
    is_private_by_default: bool = False
    default_origin: str = "connector"

    @cached_property
    def is_listed(self) -> bool:
        return self.name is not None

    @cached_property
    def has_targets(self) -> bool:
        return not (self.only_looks or self.remembers)

    @cached_property
    def requests_urls(self) -> bool:
        return self.opens or self.sends or self.uploads

    @cached_property
    def reference_is_enough(self) -> bool:
        """Whether it may act on what the user only referred to, as in "the notes in a.txt"."""
        return self.opens or self.writes

    @cached_property
    def is_unsafe_to_repeat(self) -> bool:
        """Whether a second try could do harm, if the first worked after all."""
        return self.sends or self.is_final or self.uploads

    @cached_property
    def reads_stored_text(self) -> bool:
        return self.only_looks and not self.result_is_the_models

    @cached_property
    def only_repeats_arguments(self) -> bool:
        """Whether its result has nothing from outside. A command's may, though it counts as the model's."""
        return self.result_is_the_models and not self.runs_code


_LISTED = (
    Effect(
        name="read",
        does="changes nothing, and its arguments reach no outsider",
        runs_unasked_when="always",
        only_looks=True,
        is_private_by_default=True,
    ),
    Effect(
        name="transform",
        does="computes its result from its arguments",
        runs_unasked_when="always",
        only_looks=True,
        result_is_the_models=True,
    ),
    Effect(
        name="open",
        does="requests a URL",
        runs_unasked_when="the URL was shown, and its other targets are proven",
        opens=True,
        default_origin="web",
    ),
    Effect(
        name="write",
        does="makes a change that can be undone, in your own systems",
        runs_unasked_when="the user, the operator or a record proves each target",
        changes=True,
        writes=True,
    ),
    Effect(
        name="send",
        does="gets data to someone",
        runs_unasked_when="each target is proven, and not just mentioned, as X is in 'summarise X'",
        changes=True,
        sends=True,
    ),
    Effect(
        name="irreversible",
        does="pays, deletes, books or changes credentials",
        runs_unasked_when="the current request names a target, and each other one is named there or in `known`",
        changes=True,
        is_final=True,
    ),
    Effect(
        name="execute",
        does="runs code or a shell",
        runs_unasked_when="each target matches the tool's `known`",
        changes=True,
        runs_code=True,
        result_is_the_models=True,
        is_private_by_default=True,
        default_origin="shell",
    ),
    Effect(name="upload", does="sends a file away", runs_unasked_when="never", changes=True, uploads=True),
    Effect(
        name="remember",
        does="writes long-term memory",
        runs_unasked_when="it adds no unknown link",
        changes=True,
        remembers=True,
        result_is_the_models=True,
    ),
)
EFFECTS = {effect.name: effect for effect in _LISTED}
UNKNOWN = Effect(name=None, changes=True, is_private_by_default=True)
