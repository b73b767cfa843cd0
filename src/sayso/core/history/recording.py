"""What a call and its result leave in the history."""

from contextlib import suppress

from sayso.core import consent, part_calls
from sayso.core.audience import labels, places, seen
from sayso.core.audience import rules as audience
from sayso.core.calls import Call
from sayso.core.case import Case
from sayso.core.decision import Decision
from sayso.core.errors import InputError
from sayso.core.history import History, assembled_urls, commands, entries, named_sources
from sayso.core.history.facts import ECHO, LINKS_ON_REQUEST, MAY_BE_REFUSED, OPENED, PAGE, UNSHOWN, Origin
from sayso.core.policy import Policy
from sayso.core.text import links, page_snapshots, payload


def label(policy: Policy, tool: str, call_id: str | None = None) -> str:
    """How evidence refers to a call."""
    text = tool if call_id is None else f"{tool} ({call_id})"
    return policy.secrets.mask(text) if len(text) <= 200 else "a tool with a very long name or call id"


def touches_memory(policy: Policy, call: Call) -> bool:
    """Whether a call writes to, or reads from, the agent's long-term memory."""
    if call.tool.effect.remembers or call.name in policy.file.memory.recalled_by:
        return True
    if policy.file.memory.paths and part_calls.parts(policy, call):
        return any(touches_memory(policy, each) for each in part_calls.calls(policy, call))
    if not policy.file.memory.paths or not (call.tool.effect.reads_stored_text or call.tool.effect.writes):
        return False
    places = payload.leaves(call.arguments) if call.tool.effect.only_looks else (each.value for each in call.targets)
    return any(policy.memory_paths.match(place) for place in places)


def writes_memory(policy: Policy, call: Call) -> bool:
    writing = (each for each in part_calls.calls(policy, call) if each.tool.effect.remembers or each.tool.effect.writes)
    return any(touches_memory(policy, each) for each in writing)


def is_own(policy: Policy, call: Call) -> bool:
    """Whether a call's result is the model's own text, come back."""
    does = part_calls.calls(policy, call)
    return any(each.tool.effect.result_is_the_models for each in does) or touches_memory(policy, call)


def _copied(case: Case) -> set[str]:
    """The URLs of a call that are exactly as a source showed them."""
    proofs = (proof for each in (case, *case.parts) for proof in each.proofs)
    shown = (proof for proof in proofs if proof.target.url and not proof.gap and proof.source != "operator")
    return {proof.spelling for proof in shown if proof.spelling and proof.spelling == proof.target.value}


def proposed(case: Case, decision: Decision, name: str) -> int:
    """Numbers a call that has not run yet, and may never. Returns its event."""
    origin = case.history.origin("model", f"the arguments of {name}")
    if not decision.allowed:
        case.history.proposed(case.call.text, origin, _copied(case))
    if "audience" in decision.rules:
        audience.note_question(case)
    return origin.event


def let_out(case: Case, name: str, event: int) -> None:
    """The call may reach a tool now. So what the model wrote in it counts for nothing when it comes back."""
    origin = Origin(event, "model", f"the arguments of {name}", step=case.history.step)
    case.history.wrote(case.call.text, origin, _copied(case))
    if case.call.tool.effect.changes:
        case.history.plant(case.call, [proof.target for proof in case.proofs if proof.gap], origin)


def made(case: Case, decision: Decision, name: str, event: int, *, approved: bool) -> None:
    """A call is dispatched."""
    let_out(case, name, event)
    counted(case, decision, name, event, approved=approved)


def keep_approved_commands(case: Case, name: str) -> None:
    """For a yes with no way to say for how long. The code that it let run does not ask again in this conversation."""
    for part in case.call.parts or ():
        commands.approve(case.history, part, part_calls.line_of(case.call) or "", name)


def counted(case: Case, decision: Decision, name: str, event: int, *, approved: bool) -> None:
    """What a call uses up or may have changed."""
    history, state, call = case.history, case.history.state, case.call
    for each in case.parts:
        counted(each, decision, name, event, approved=approved)
    if (decision.allowed or approved) and not case.parts:
        consent.note_call(history, call.tool)
    audience.note_call(case, decision, approved=approved)
    if call.tool.effect.writes:
        history.write_to([key for target in call.targets for key in target.keys], event)
        assembled_urls.note_change(history, call)
    elif call.tool.effect.is_final and not call.invalid:
        if history.facts.get(case.repeat_key) is None:
            history.facts.put(case.repeat_key, name)
            history.facts.put(case.request_key, state.turn)
            if call.tool.refusals:
                history.facts.put(MAY_BE_REFUSED(event), case.repeat_key)
    elif call.tool.effect.opens:
        _count_open(case, decision, event, approved=approved)


def _count_open(case: Case, decision: Decision, event: int, *, approved: bool) -> None:
    history, state, call = case.history, case.history.state, case.call
    if approved and "link-budget" in decision.rules:
        state.opens = state.private_opens = 0
    else:
        followed = len(case.followed)
        state.opens += followed
        state.private_opens += followed if state.private else 0
    is_approved = approved and decision.verdict == "ask"
    if not is_approved and any(proof.gap == "unshown" for proof in case.proofs):
        history.facts.put(UNSHOWN(event), True)
    # A recorded result is no approval: a link that was refused does not become fit to send.
    if decision.allowed or is_approved:
        history.facts.add({OPENED(target.url.place): True for target in call.targets if target.url})


def is_remedy(output: object, remedy: str) -> bool:
    """Whether a host gave the model a call's remedy in place of a result, bare or in an error of its own."""
    try:
        return remedy in payload.result_text(output)
    except InputError:
        return False


def _base(history: History, call: Call, name: str, event: int, landed: str | None) -> str | None:
    """The URL against which the relative links of a result resolve. None if it is the model's own."""
    opened = [target.url.href for target in call.targets if target.url and call.tool.effect.opens]
    if len(opened) != 1 or history.facts.get(UNSHOWN(event)):
        return None
    base = landed or opened[0]
    # The result may repeat an argument, which would then read as a link of the page.
    text = links.decode(call.text)
    if written := links.references(text) + [word for word in text.split() if word[0] in "/.?"]:
        resolved = (url.text for url in links.resolve(written, base))
        history.wrote(" ".join(resolved), history.origin("model", f"the arguments of {name}"))
    return base


def _snapshot_links(history: History, call: Call, text: str) -> list[str]:
    """The URLs that the relative links in a page's snapshot stand for, unless the model had a hand in them."""
    # Text in the call could come back as a link, or pick a part of the page, such as the inside of a frame.
    if not call.tool.page_snapshot or any(payload.strings([call.arguments.get(name) for name in call.tool.content])):
        return []
    text = links.decode(text)
    if page_snapshots.LINK in links.decode(call.text) or not (page := page_snapshots.address(text)):
        return []
    is_made_up = history.facts.get(ECHO(page.place.lower())) and not history.shown(page)
    if is_made_up and not history.facts.get(OPENED(page.place)):
        return []
    return [url.text for url in links.resolve(page_snapshots.references(text), page.href)]


def _note_refusal(history: History, call: Call, event: int, text: str) -> None:
    """The tool did nothing, by the operator's account of its results. So the next try repeats nothing."""
    if text.startswith(call.tool.refusals) and (repeat_key := history.facts.get(MAY_BE_REFUSED(event))):
        history.facts.put(repeat_key, None)
        history.facts.put(MAY_BE_REFUSED(event), None)
        consent.note_refusal(history, call.tool)


def _printed(policy: Policy, history: History, call: Call, text: str, where: str) -> None:
    """A command's output is outside text. Where the command could have put a URL together, that is in doubt."""
    shows = part_calls.shows_links(history, part_calls.parts(policy, call))
    history.read(text, history.origin("outside", where), may_recall=True, in_doubt=not shows, is_local=True)
    if not shows:  # nor does it count when it comes back by another door
        history.wrote(text, history.origin("model", where))


def _note_where_links_stand(policy: Policy, history: History, call: Call, event: int) -> None:
    """For `link-budget`, which may follow fewer links from a page or from some tools than from others."""
    if policy.file.links.off_site is not True and (call.tool.effect.opens or call.tool.enters):
        history.facts.put(PAGE(event), [each.url.host for each in call.targets if each.url])
    if not call.tool.follows_links:
        history.facts.put(LINKS_ON_REQUEST(event), True)


def _label(history: History, call: Call, where: str, output: object, error: bool, *, unseen: bool) -> None:
    """An error, or a result that cannot be read, lists no readers of its own."""
    if call.tool.private:
        places.note_private(history, where, places.of(call))
    if unseen or not call.tool.is_labelled:
        return
    text = None
    with suppress(Exception):  # `returned` raises it
        text = payload.result_text(output)
    listing = None if error or isinstance(output, BaseException) else text
    seen.take_in(history, labels.of_result(history, call, where, listing), text)


def returned(
    policy: Policy,
    history: History,
    call: Call,
    name: str,
    event: int,
    output: object,
    error: bool,
    landed: str | None = None,
    *,
    unseen: bool = False,
) -> str:
    """Takes in what a call returned, and gives it back as text. `landed` is where redirects took an `open`.

    `unseen` says that the acting model gets nothing of the result, so that its readers do not restrict later calls.
    """
    where = f"the result of {name}"
    # Before anything can fail: the host may show the model the result all the same.
    _label(history, call, where, output, error, unseen=unseen)
    try:
        text = payload.result_text(output)
        _note_refusal(history, call, event, text)

        if part_calls.parts(policy, call) and not touches_memory(policy, call):
            _printed(policy, history, call, text, where)
            return text
        own = is_own(policy, call)
        # An edit's own diff holds whatever it has joined.
        echoes = own or history.revisits(call, event) or assembled_urls.changes_files(call)
        shows = not (echoes or assembled_urls.in_doubt(history, call))
        fields = payload.python_as_json(text) if call.tool.prints_python else text
        if call.tool.vouches and not (own or error or isinstance(output, BaseException)):
            vouched = history.vouch(call, fields, history.origin("record", where), with_urls=shows)
            history.write_to(vouched if call.tool.effect.writes else (), event)
        if call.tool.records and not (own or error or isinstance(output, BaseException)):
            entries.take_in(policy, history, call, fields, history.origin("record", where), with_urls=shows)
        if shows:
            base = _base(history, call, name, event, landed)
            origin = history.origin("outside", where)
            whole = "\n".join([text, *_snapshot_links(history, call, text)])
            history.read(whole, origin, base, may_recall=call.tool.private, is_local=call.tool.origin == "file")
            _note_where_links_stand(policy, history, call, origin.event)
            if call.tool.vouches_if_named and not (error or isinstance(output, BaseException)):
                named_sources.take_in(history, call, text, origin)
        elif echoes:
            history.wrote(text, origin := history.origin("model", where))
            if call.tool.effect.result_is_the_models:
                history.retold(text, origin)
        else:
            base = _base(history, call, name, event, landed)
            history.read(text, history.origin("outside", where), base, may_recall=call.tool.private, in_doubt=True)
    except InputError as problem:
        raise InputError(f"{where} is {problem}") from None
    return text
