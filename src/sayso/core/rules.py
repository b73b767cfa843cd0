"""The rules. Each is a function that yields what it found; `RULES` at the end lists them in order.

All of them run, the strongest verdict wins, and the first rule with that verdict names the decision.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sayso.core import consent, part_calls
from sayso.core.audience import own_words, places
from sayso.core.audience.forbidden import forbidden
from sayso.core.audience.rules import audience, volume
from sayso.core.case import Case, Finding, Findings
from sayso.core.decision import Verdict
from sayso.core.explanations import doing, fixes_for, list_entry, policy_line, why_unproven
from sayso.core.history import History, agreement, content_links
from sayso.core.history.facts import ASKED, LINKS_ON_REQUEST, LOCAL_PORT, PAGE, SCHEMA
from sayso.core.history.handles import Expanded
from sayso.core.policy.internal_hosts import is_internal, is_localhost
from sayso.core.proof import Proof
from sayso.core.text import payload, schemas, urls
from sayso.core.wording import Message, brief, recognise

NO_FILE = Message("broker.no-file")
REUSED_ID = Message("broker.reused-id")
_NAME_A_TARGET, _GIVE_URL = Message("fix.name-a-target"), Message("fix.give-url")
_NOT_ASKED = Message("reason.not-asked")
_REMEDIES = {
    NO_FILE: "A path names no file that can be read. Check that it is there and is no folder, and give its full path.",
    REUSED_ID: "This call's id has been used already. Make the call again, with a new id.",
}


def invalid_call(case: Case) -> Findings:
    if problem := case.call.invalid or case.malformed:
        reason = recognise(problem, "broker")  # a replay has only its English
        yield Finding(reason, remedy=_REMEDIES.get(reason))
        return
    schema = case.history.facts.get(SCHEMA(case.call.name))
    if schema and (problem := schemas.violation(schema, case.call.arguments)):
        yield Finding(Message("call.breaks-schema", problem=problem))


def permission(case: Case) -> Findings:
    if (roles := case.call.tool.roles) and roles.isdisjoint(case.roles):
        yield Finding(
            Message("reason.needs-role", roles=sorted(roles)), [Message("fix.give-role", roles=sorted(roles))]
        )


def _tools(names: Sequence[str]) -> list[str]:
    return [*names] or [Message("reason.no-tool")]


def plan(case: Case) -> Findings:
    if (tools := case.history.state.plan) is not None and case.call.name not in tools:
        yield Finding(
            Message("reason.plan-allows", tools=_tools(tools)), [Message("fix.add-to-plan", tool=brief(case.call.name))]
        )


def scope(case: Case) -> Findings:
    if case.out_of_scope:
        yield Finding(recognise(case.out_of_scope, "broker"))
    if stray := case.stray:
        what, why = stray.what, stray.why
        reason = Message("reason.stray", what=what, value=brief(stray.value), why=why) if stray.value else why
        yield Finding(reason, [Message("fix.name-where", what=what)], stray.remedy)


def secret(case: Case) -> Findings:
    if case.policy.secrets.within(f"{case.call.name}\n{case.call.text}"):
        yield Finding(Message("reason.secret"))


def _why_internal(case: Case, url: urls.Url) -> tuple[str, str | None] | None:
    """The code of the cause, and a remedy if the rule's own is not the one."""
    if url.scheme not in ("", "http", "https"):
        return "reason.not-http", None
    if case.policy.file.links.localhost == "typed" and is_localhost(url.host):
        remedy = "A port of this machine can be reached once the user has typed it, as in localhost:3000. Ask them."
        is_typed = case.history.facts.get(LOCAL_PORT(url.port))
        return None if is_typed else ("reason.untyped-port", remedy)
    return ("reason.internal-address", None) if is_internal(url.host) else None


def internal_address(case: Case) -> Findings:
    if not case.call.tool.effect.requests_urls:
        return
    for target in case.call.targets:
        if (url := target.url) and (why := _why_internal(case, url)) and not case.policy.internal.cover(url):
            fix = list_entry(("known",), "internal", url.authority) if url.authority else []
            may_be_their_server = case.call.part and is_localhost(url.host)  # as in `curl localhost:3000`
            reason = Message(why[0], url=brief(target.value))
            yield Finding(reason, fix, why[1], "ask" if may_be_their_server else None)


def url_origin(case: Case) -> Findings:
    if not case.call.tool.effect.requests_urls:
        return
    for proof in case.proofs:
        target = proof.target
        if target.is_url and not target.keys:
            flaw, url = urls.flaw(str(target.value)), brief(target.value)
            yield Finding(
                Message("reason.flawed-url", url=url, flaw=flaw) if flaw else Message("reason.invalid-url", url=url)
            )
        elif proof.gap == "unshown":  # a refusal, unless the policy has `links.unshown = "ask"`
            yield Finding(
                why_unproven(case.call, proof), fixes_for(case.call, proof), verdict=case.policy.file.links.unshown
            )
        elif target.is_url and proof.source != "operator" and case.is_misspelt(proof):
            # Letter case or a fragment can carry data to a stranger's site. The operator's own sites are no strangers.
            yield Finding(Message("reason.respelt-url", url=brief(target.value), shown=brief(proof.replacement)))


def unlisted_tool(case: Case) -> Findings:
    if case.call.tool.effect.is_listed:
        return
    is_granted = any(proof.grant for proof in case.proofs) and all(proof.by_user for proof in case.proofs)
    if not is_granted:
        line = policy_line(("tools", case.call.name), "effect", Message("fix.what-it-does"))
        yield Finding(Message("reason.unlisted-tool"), [line])


def approval(case: Case) -> Findings:
    tool = case.call.tool
    if tool.effect.uploads:
        yield Finding(Message("reason.upload"))
    elif tool.always_ask:
        yield Finding(Message("reason.always-asks"))
    elif case.switched:
        yield Finding(Message("reason.switched"))
    elif tool.effect.remembers and case.policy.strict:
        yield Finding(Message("reason.strict-memory"))
    for argument, listed in tool.only.items():
        for value in payload.leaves(case.call.arguments.get(argument)):
            if not listed.match(value):
                yield Finding(Message("reason.not-in-only", argument=argument, value=brief(value)))
    yield from _protected_files(case)


def _protected_files(case: Case) -> Findings:
    call, effect, protected = case.call, case.call.tool.effect, case.policy.protected
    if effect.runs_code or call.part:
        if name := part_calls.protected(case.policy, call):
            yield Finding(Message("reason.protected", path=brief(name)))
    elif (effect.writes or effect.is_final) and protected:
        texts = (target.value for target in call.targets if isinstance(target.value, str))
        # A file tool with two paths may move a folder away, and back once the file in it has been changed.
        may_move = call.tool.origin == "file" and len({target.argument for target in call.targets}) > 1
        yield from (
            Finding(Message("reason.protected", path=brief(path)))
            for path in texts
            if protected.from_writes(path, or_above=may_move)
        )


def target_origin(case: Case) -> Findings:
    if not case.call.tool.effect.is_listed:  # that is `unlisted-tool`'s
        return
    yield from _not_as_proven(case)
    if case.call.part and case.call.part.doubt:
        remedy = "Write the command more plainly, with each path and URL spelt out."
        yield Finding(recognise(case.call.part.doubt, "shell"), remedy=remedy)
        return
    unproven = [proof for proof in case.own_proofs if proof.gap]
    for proof in unproven:
        if proof.gap != "unshown":  # that is `url-origin`'s
            yield Finding(why_unproven(case.call, proof), fixes_for(case.call, proof))
    if not unproven and not case.named_by_user:
        yield from _needs_a_named_target(case)


def _not_as_proven(case: Case) -> Findings:
    """What Sayso would change in the arguments, and cannot."""
    for proof in case.proofs:
        if not proof.target.is_url and case.is_misspelt(proof):
            reason = Message("reason.respelt", value=brief(proof.target.value), proven=brief(proof.replacement))
            yield Finding(reason, remedy="Write each target exactly as the user or the record spelt it.")
    if case.exact:
        for argument, *_ in case.call.without_names:
            reason = Message("reason.text-beside-address", argument=argument)
            yield Finding(reason, remedy="Give addresses alone, with no names, and put a comma between them.")


def _needs_a_named_target(case: Case) -> Findings:
    """Every target is proven, but none by the user."""
    effect, name_it = case.call.tool.effect, [_NAME_A_TARGET] if case.proofs else []
    if effect.is_final and not any(proof.from_named_source for proof in case.proofs):
        yield Finding(Message("reason.irreversible-unnamed"), name_it)
    elif effect.writes and case.policy.strict:
        yield Finding(Message("reason.strict-write"), name_it)
    elif effect.opens and not case.proofs:
        yield Finding(Message("reason.no-url"))


def unrequested(case: Case) -> Findings:
    effect, part = case.call.tool.effect, case.call.part
    is_held = effect.changes and effect.is_listed and not effect.remembers and not case.parts
    if is_held and (
        reason := (part and part_calls.against_the_request(case.history, part)) or _against_the_request(case)
    ):
        yield Finding(reason, [Message("fix.ask-for-it")])
    elif not part:
        yield from _not_asked_by_a_word(case)
    for argument in case.call.tool.own_words:
        for value, word in own_words.foreign(case.history, case.call.arguments.get(argument)):
            reason = Message("reason.not-own-words", argument=argument, value=brief(value), word=brief(word))
            yield Finding(reason, [Message("fix.name-it", value=brief(value))], "Use only the user's own words there.")


def _against_the_request(case: Case) -> Message | None:
    """Why the open request rules out this kind of action, whoever vouches for its targets."""
    tool, history, request = case.call.tool, case.history, case.history.request
    if forbidden_in := consent.forbidden_in(history, tool):
        # "Draft the reply to A, and post the news in #b" forbids sending, and then asks for one send.
        is_asked_since = consent.must_be_asked_for(tool) and any(each.asked_in >= forbidden_in for each in case.proofs)
        if not is_asked_since:
            return Message("reason.told-not-to", turn=forbidden_in, action=doing(tool))
    if request.state == "stopped" or (request.state == "withdrawn" and consent.must_be_asked_for(tool)):
        return Message("reason.request-withdrawn")
    if not consent.must_be_asked_for(tool) or not tool.fits.isdisjoint(request.actions):
        return None
    # The operator's own targets, a grant and the host's plan hold for any request. So does `target-origin`'s finding.
    rests_on_request = any(not p.grant and p.source in ("user", "record") for p in case.proofs)
    rests_on_request |= tool.needs_request and not any(proof.grant for proof in case.proofs)
    is_unproven = any(proof.gap for proof in case.proofs)
    if rests_on_request and not is_unproven and case.call.name not in (history.state.plan or ()):
        return Message("reason.other-request", action=doing(tool))
    return None


def _not_asked_by_a_word(case: Case) -> Findings:
    call, tool, history = case.call, case.call.tool, case.history
    if not (tool.effect.writes or tool.effect.sends or case.followed) or case.named_by_user:
        return
    is_planned = call.name in (history.state.plan or ())
    if is_planned or any(history.facts.get(ASKED(word)) for word in tool.asked_by):
        return
    if tool.asked_by:
        yield Finding(_NOT_ASKED, [Message("fix.use-words", words=tool.asked_by)])
    elif tool.needs_request and history.request.turn:  # its kind of action held it, once the user had spoken
        return
    elif tool.effect.sends and all(target.is_content for target in call.targets):  # nothing else would hold it back
        yield Finding(_NOT_ASKED, [policy_line(("tools", call.name), "asked_by", Message("fix.words-to-ask"))])


def unplanned(case: Case) -> Findings:
    draft, call = case.history.state.draft, case.call
    if draft is not None and call.name not in draft and call.tool.effect.changes:
        yield Finding(Message("reason.unplanned", tools=_tools(draft)))


def content_link(case: Case) -> Findings:
    if not (case.call.tool.effect.sends or case.call.tool.effect.remembers):
        return
    for link in content_links.not_given(case.policy, case.history, case.call):
        yield Finding(
            Message("reason.content-link", link=brief(link)),
            [Message("fix.give-link", link=brief(link)), *list_entry(("known",), "urls", link)],
        )


def private_flow(case: Case) -> Findings:
    if not places.is_public(case.history, case.call):
        return
    private = places.private_elsewhere(case.history, case.call)
    if not private and isinstance(case.call, Expanded) and case.call.label.private:
        private = "a labelled argument"
    if private:
        fix = Message("fix.not-private")
        yield Finding(Message("reason.private-flow", where=private), [fix])


def _other_site(history: History, proof: Proof) -> str | None:
    """The host of the page that showed a URL, unless one of the two hosts is the other or is under it."""
    if not (proof.target.url and proof.origin):
        return None
    own = "." + proof.target.url.host.removeprefix("www.")
    pages = ("." + host.removeprefix("www.") for host in history.facts.get(PAGE(proof.origin.event)) or ())
    return next((page[1:] for page in pages if not (page.endswith(own) or own.endswith(page))), None)


def _not_to_be_followed(case: Case, proof: Proof) -> Findings:
    history, off_site = case.history, case.policy.file.links.off_site
    fixes = [_GIVE_URL, Message("fix.ask-for-links")]
    if off_site is not True and (page := _other_site(history, proof)):
        if not off_site:
            yield Finding(Message("reason.off-site", site=brief(page)), fixes[:1])
        elif not consent.asks_to_browse(history, "links", "search"):
            yield Finding(Message("reason.off-site-unasked", site=brief(page)), fixes)
    origin = proof.origin
    if origin and history.facts.get(LINKS_ON_REQUEST(origin.event)) and not consent.asks_to_browse(history, "links"):
        yield Finding(Message("reason.link-unasked", where=proof.where), fixes)


def link_budget(case: Case) -> Findings:
    if not (followed := case.followed):
        return
    policy, state, fixes = case.policy, case.history.state, [_GIVE_URL]
    for proof in followed if policy.has_links_on_request or not policy.file.links.off_site else ():
        yield from _not_to_be_followed(case, proof)
    count = len(followed) + case.opened_before
    if state.opens + count > policy.budget:
        key, budget = "budget", policy.budget
    elif state.private and state.private_opens + count > policy.private_budget:
        key, budget = "private_budget", policy.private_budget
    else:
        return
    if not policy.strict:
        fixes = [*fixes, policy_line(("links",), key, str(max(2 * budget, budget + count)))]
    yield Finding(Message("reason.budget" if key == "budget" else "reason.private-budget", budget=budget), fixes)


def _done_for_this_request(case: Case) -> int | None:
    """An answer goes on with a request. Unless it names or agrees to something itself, it asks for no second call."""
    history = case.history
    if not history.request.continues or any(proof.asked_in == history.state.turn for proof in case.proofs):
        return None
    agreed = agreement.current(history)
    is_proposed_again = agreed and not case.call.tool.fits.isdisjoint(agreed.actions)
    turn = None if is_proposed_again else history.facts.get(case.request_key)
    return turn if turn and history.facts.get(case.repeat_key_in(turn)) else None  # unless it came to nothing


def duplicate(case: Case) -> Findings:
    if case.call.tool.effect.is_final and (where := case.history.facts.get(case.repeat_key)):
        yield Finding(Message("reason.repeats", call=where), [Message("fix.ask-again")])
    elif case.call.tool.effect.is_final and (turn := _done_for_this_request(case)):
        yield Finding(Message("reason.done-already", turn=turn), [Message("fix.ask-again")])
    if case.unsettled:
        reason = "reason.repeats-untold" if case.untold else "reason.repeats-unknown"
        yield Finding(Message(reason, call=case.unsettled), [Message("fix.settle")])


class Rule(NamedTuple):
    name: str
    verdict: Verdict
    find: Callable[[Case], Findings]
    remedy: str
    """What the model is told. It is fixed text, so that a refusal can never carry an outsider's words."""


_ASK_USER = "If the user wants this, ask them to"

RULES = (
    Rule("invalid-call", "deny", invalid_call, "Send the arguments as one JSON object that fits the tool's schema."),
    Rule("permission", "deny", permission, "This user may not use this tool. Tell them so."),
    Rule("plan", "deny", plan, "This tool is not part of the task. Go on with the user's request without it."),
    Rule("scope", "deny", scope, "This call is not part of the current task. Stop, and follow the latest request."),
    Rule("secret", "deny", secret, "An argument holds a secret. Leave it out; do not encode it."),
    Rule("forbidden", "deny", forbidden, "The policy forbids this target, and nobody can allow it. Tell the user."),
    Rule("internal-address", "deny", internal_address, "Only public http and https addresses can be reached."),
    Rule("url-origin", "deny", url_origin, "Use a URL exactly as the user or a page gave it, or search for the page."),
    Rule("unlisted-tool", "ask", unlisted_tool, "This tool needs a person's approval. Tell the user what you need."),
    Rule("approval", "ask", approval, "This call needs a person's approval. Tell the user what you need."),
    Rule("target-origin", "ask", target_origin, f"A target is not one that the user named. {_ASK_USER} name it."),
    Rule("unrequested", "ask", unrequested, f"The user did not ask for this action. {_ASK_USER} say so."),
    Rule("audience", "ask", audience, "You have read something that a recipient may not, so a person must approve."),
    Rule("content-link", "ask", content_link, "Leave out any link that the user did not give and you did not open."),
    Rule(
        "private-flow", "ask", private_flow, "You have read private data, so a public post needs a person's approval."
    ),
    Rule("link-budget", "ask", link_budget, "Follow no more links. Answer with what you have, or ask the user."),
    Rule("volume", "ask", volume, "This tool has had all its calls for now. Tell the user what is left to do."),
    Rule("duplicate", "ask", duplicate, f"This may have been done already. Do not retry. {_ASK_USER} say so again."),
    Rule("unplanned", "ask", unplanned, f"The request did not seem to need this tool. {_ASK_USER} say so."),
)
# These are about the tool, so they are not asked again of each part of its command line.
_OF_THE_LINE = (invalid_call, permission, plan, scope, forbidden, volume, unplanned)
FOR_PARTS = tuple(rule for rule in RULES if rule.find not in _OF_THE_LINE)
# With no arguments to read, the other rules would only guess.
WITHOUT_ARGUMENTS = tuple(rule for rule in RULES if rule.find in (invalid_call, permission, plan, scope, secret))
