"""The way in to the broker: a policy, a store, and someone to ask."""

import logging
import os
from collections.abc import Iterable
from dataclasses import asdict
from secrets import token_hex
from typing import TYPE_CHECKING, Any, Literal, Self

from sayso.broker.approvals import answering, approvals, terminal
from sayso.broker.approvals.answering import Person
from sayso.broker.approvals.card import Answer, Approval, Approver, Callback
from sayso.broker.context import Context
from sayso.broker.conversation import BrokeredConversation
from sayso.broker.inbox import Grant, Inbox
from sayso.broker.store import Store, bookmarks, stored_conversation
from sayso.core.calls import Resolver
from sayso.core.conversation import names
from sayso.core.errors import InputError
from sayso.core.policy import Policy
from sayso.core.text.language import Language
from sayso.guard import Guard

if TYPE_CHECKING:  # a hook starts a process that needs neither
    from sayso.broker.approvals.card_data import Card
    from sayso.broker.audit.erasure import Erased

log = logging.getLogger("sayso")


def _name(value: str, what: str) -> str:
    if not isinstance(value, str) or len(value) > 200 or not value.isprintable():
        raise InputError(f"{what} must be printable text of at most 200 characters")
    return value


class Broker:
    """Enforces a guard's verdicts, and keeps the record. Threads may share one; processes share its store.

    Args:
        store: `sqlite:///PATH`, `postgresql://HOST/NAME` or a path. By default `SAYSO_STORE`, or else a file in the
            user's data folder.
        approver: `"terminal"`; `"store"`, to be answered from another process; or a function from an `Approval` to an
            answer, which may return None to leave it in the store. With no approver, `ask` is a refusal. A call that
            Sayso asks about in the chat goes to no approver.
        wait: Seconds to wait for an answer through the store before raising `Pending`.
        approval_ttl: Seconds from a request for approval until it can no longer be answered or used.

    Raises:
        StoreError: the store cannot be opened, or is from a newer release.
    """

    def __init__(
        self,
        guard: Guard,
        *,
        store: str | os.PathLike[str] | None = None,
        approver: Literal["terminal", "store"] | Callback | None = None,
        wait: float = 0,
        approval_ttl: float = 3600,
    ) -> None:
        if not (approver is None or callable(approver) or approver in ("terminal", "store")):
            raise InputError('`approver` must be "terminal", "store", a function or None')
        if not (0 < approval_ttl < 10**9 and wait >= 0):
            raise InputError("`approval_ttl` must be a positive number of seconds, and `wait` not negative")
        callback = approver if callable(approver) else terminal.ask if approver == "terminal" else None
        name = approver if isinstance(approver, str) else "callback"
        self._approver = None if approver is None else Approver(callback, name, wait, approval_ttl)
        self._policy, self._approval_ttl = guard.policy, approval_ttl
        self._setting = {"policy": self._policy.name, "around": asdict(guard.around)}
        self.store = Store(store, secrets=self._policy.secrets)
        if self._policy.file.mode == "observe":
            log.warning('Sayso is only observing (mode = "observe"): calls that the policy would stop will run')

    @property
    def policy(self) -> Policy:
        return self._policy

    def conversation(
        self,
        id: str | None = None,
        *,
        user: str = "",
        roles: Iterable[str] = (),
        profile: str = "",
        project: str = "",
        resolve: Resolver | None = None,
    ) -> BrokeredConversation:
        """Starts a conversation, or takes up the stored one with this `id`.

        `id` must come from the host, never from the model. Grants belong to `user`, and resources to the `profile` and
        `project` as well; all three are fixed when the conversation starts. `roles` are the ones the user has now.
        `resolve` is as in `Guard.conversation`.
        """
        id = token_hex(8) if id is None else _name(id, "`id`")
        if not id:
            raise InputError("`id` is empty; leave it out to start a new conversation")
        owner = _name(user, "`user`"), _name(profile, "`profile`"), _name(project, "`project`")
        held = frozenset(names(roles, "`roles`"))

        def opened(found: stored_conversation.StoredConversation) -> tuple[int, int, str]:
            if (found.user, found.profile, found.project) != owner:
                raise InputError(f"conversation {id!r} belongs to another user, profile or project")
            return found.epoch, found.number, found.salt

        try:
            epoch, number, salt = stored_conversation.within(self.store, id, opened, write=False)
        except stored_conversation.MissingConversation:
            stored_conversation.create(self.store, id, *owner, self._setting)
            epoch, number, salt = stored_conversation.within(self.store, id, opened, write=False)
        context = Context(
            self._policy,
            self.store,
            self._approver,
            id,
            user,
            profile,
            held,
            epoch,
            self._approval_ttl,
            number,
            salt,
            resolve,
        )
        return BrokeredConversation(context)

    def shared_note(self, *keys: str) -> tuple[str, Any] | None:
        """The first of these keys under which a `Host` has kept a shared note, and that note."""
        with self.store.transaction(write=False) as transaction:
            return next(((key, note) for key in keys if (note := bookmarks.find(transaction, key))), None)

    def inbox(self, person: str, *, answers_for: Iterable[str] = (), administrator: bool = False) -> Inbox:
        """What one person may see and answer, for your own UI. You must have authenticated them.

        They answer for the `user` of that name, for those in `answers_for`, and for those that the policy lists for
        them under `approvals.approvers`. An `administrator` answers for everyone.
        """
        listed = self._policy.file.approvals.approvers.get(answering.checked_name(person), ())
        users = [person, *listed, *(_name(user, "a user's name") for user in names(answers_for, "`answers_for`"))]
        return Inbox(self.store, self._policy, Person(person, None if administrator is True else users))

    def _everyones(self, by: str = "") -> Inbox:
        return Inbox(self.store, self._policy, Person(by, None))

    def pending(self, *, user: str | None = None, conversation: str | None = None) -> list[Approval]:
        """The approvals that wait for an answer, oldest first: everyone's, or one user's or conversation's."""
        return self._everyones().pending(user=user, conversation=conversation)

    def grants(self, *, user: str | None = None) -> list[Grant]:
        """The standing approvals, oldest first: everyone's, or one user's."""
        return self._everyones().grants(user=user)

    def revoke(self, grant_id: str, *, by: str) -> None:
        """Ends anyone's grant in the name of a person. Raises `NotFound` if there is none with this id."""
        self._everyones(by).revoke(grant_id)

    def card(self, approval_id: str, *, language: Language = "en") -> "Card":
        """An approval as data for your own page, with the passage that each doubtful target came from.

        Raises:
            InputError: `language` is not "en" or "ko".
            StoreError: there is no such approval.
        """
        return self._everyones().card(approval_id, language=language)

    def answer(self, approval_id: str, answer: Answer, *, by: str) -> None:
        """Answers an approval in the name of a person. The call runs when its agent makes it again.

        `by` is only logged. To check that the person may answer, or to edit the call, use `inbox`.

        Raises:
            InputError: the approval does not take that answer.
            StoreError: there is no such approval, or it no longer waits.
        """
        approvals.answer(self.store, approval_id, answer, by=by)

    def erase(self, user: str, *, by: str, scrub: bool = True) -> "Erased":
        """Deletes all that the store holds of one user, for good, and logs that. The audit chain still verifies.

        With `scrub`, SQLite's file is then rewritten, so that its free space holds nothing either. Agents wait.
        """
        from sayso.broker.audit import erasure

        return erasure.erase(self.store, user, by=by, scrub=scrub)

    def close(self) -> None:
        """Closes the store's connections."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
