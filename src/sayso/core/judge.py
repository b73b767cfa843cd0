"""From a proposed call to a decision."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from sayso.core import part_calls, proof
from sayso.core.calls import Call, Path, Target
from sayso.core.case import Case, Finding
from sayso.core.decision import Decision, Evidence, Verdict
from sayso.core.explanations import in_part, with_each_part_once
from sayso.core.history import History, scope, without_messages
from sayso.core.history.facts import SCHEMA, Origin
from sayso.core.naming import Naming
from sayso.core.policy import Policy
from sayso.core.policy.secrets import MASK, Secrets
from sayso.core.proof import NOTHING, Given, Proof
from sayso.core.rules import FOR_PARTS, RULES, WITHOUT_ARGUMENTS, Rule
from sayso.core.text import argument_names, choices
from sayso.core.text.argument_names import Kind
from sayso.core.text.payload import leaves
from sayso.core.wording import Message

_LISTED = 5  # findings spelt out per rule; the reason counts the rest
# Where one of these fires, the call stops whatever is done about the others, so their fixes would mislead.
_NEVER_LIFTED = frozenset({"secret", "forbidden", "approval"})
_PROVEN, _NO_TARGETS = Message("reason.proven"), Message("reason.no-targets")


def _is_vocabulary(policy: Policy, history: History, call: Call, schema: str | None, target: Target) -> bool:
    """A key that the tool's schema declares as a field, one of its constants, or a harmless choice."""
    effect = call.tool.effect
    if target.is_key:
        return target.value in argument_names.declared(schema).fields
    if not (target.path and isinstance(target.value, str) and effect.is_listed):
        return False
    may_choose = (effect.writes or effect.sends) and not policy.strict
    if not choices.is_inert(schema, call.arguments, target.path, target.value, may_choose=may_choose):
        return False
    # The operator's list, and the user's no, are narrower than the schema.
    return target.argument not in call.tool.known and not history.words.about_target(target).is_excluded


def _without_vocabulary(policy: Policy, history: History, call: Call) -> Call:
    schema = history.facts.get(SCHEMA(call.name))
    targets = [each for each in call.targets if not _is_vocabulary(policy, history, call, schema, each)]
    return call if len(targets) == len(call.targets) else replace(call, targets=targets)


def _is_judged_as_another(call: Call, naming: Naming | None, each: Proof) -> bool:
    """Records and places were looked up under the model's spelling. As `c01`, an id would hide what `C01` is."""
    target, proven = each.target, each.replacement
    if proven is None or target.is_url:
        return False
    if target.argument in call.tool.place and proven.lower() != str(target.value).lower():
        return True
    is_unresolved = call.has_resolver and (target.argument, str(target.value)) not in call.resolved
    if is_unresolved and target.kind is not Kind.PATH:
        return True
    return bool(naming and not naming.entry(target) and naming.entry(replace(target, value=proven)))


def prepare(policy: Policy, history: History, roles: frozenset[str], call: Call, given: Given = NOTHING) -> Case:
    """Gathers all that the rules look at."""
    part_calls.parts(policy, call)

    # 1. The tool's own vocabulary is no target, and the people whom an id stands for are.
    call = _without_vocabulary(policy, history, call)
    naming = Naming(policy, history, call) if policy.has_records or policy.compounds or call.resolved else None
    if naming and (recipients := naming.recipients()):
        call = replace(call, targets=[*call.targets, *recipients])

    # 2. Who named each target?
    stray = scope.stray(policy, history, call, given.profile)
    on_route = bool(call.tool.site_in or call.tool.account_in) and not stray
    proofs = proof.prove(policy, history, call, given, naming, on_route=on_route)
    if history.state.unheard:  # behind a gateway no message comes, so a person vouches by other means
        proofs = [without_messages.amend(history, call, each) for each in proofs]
    dropped: dict[Path, str] = {}
    for one in proofs:
        if one.spelling is not None and _is_judged_as_another(call, naming, one):
            one.target = replace(one.target, path=None)  # so it is not respelt, and asks
        if one.gap and one.target.path and one.target.stand_in:
            dropped[one.target.path] = one.target.stand_in

    # 3. An unproven display name is dropped instead of asked about.
    if dropped:
        call = replace(call, without_names=call.without_names | dropped)
        proofs = [each for each in proofs if each.target.path not in dropped]
    case = Case(policy, history, roles, call, proofs, stray, given.restrictions)

    # 4. Each part of a command line is a call of its own.
    if call.parts:
        _add_parts(case, given)
    return case


def _add_parts(case: Case, given: Given) -> None:
    line, followed = case.call.arguments.get(case.call.tool.shell or ""), 0
    granted = next((each.origin for each in case.proofs if each.grant and each.target.value == line), None)
    for each, by_user in part_calls.with_the_users_word(case.policy, case.history, case.call, granted):
        case.parts.append(_part_case(case, each, given, by_user, followed))
        followed += len(case.parts[-1].followed)


def _part_case(whole: Case, call: Call, given: Given, by_user: Origin | None, followed: int) -> Case:
    policy, history, part = whole.policy, whole.history, call.part
    assert part
    is_whole_command = part.commands or part.argument != "command"
    granted = Given(given.grants) if is_whole_command else NOTHING
    proofs = proof.prove(policy, history, call, granted, None, on_route=False)
    proofs = [part_calls.amend(policy, history, part, each, by_user) for each in proofs]
    if history.state.unheard:
        proofs = [without_messages.amend(history, call, each) for each in proofs]
    return Case(
        policy, history, whole.roles, call, proofs, None, whole.restrictions, exact=True, opened_before=followed
    )


def _in_line(case: Case, rule: Rule) -> list[Finding]:
    """What a rule finds in a command line, and in its parts. Each reason is given once."""
    found = [*rule.find(case)]
    for each in case.parts if rule in FOR_PARTS else ():
        found += (one._replace(reason=in_part(each.call, one.reason)) for one in rule.find(each))
    return list({each.reason: each for each in found}.values())


def _to_dispatch(case: Case) -> dict[str, Any]:
    """The arguments, with each target as it was proven."""
    changes = dict(case.call.without_names)
    for each in case.proofs:
        if (proven := each.replacement) and each.target.path and isinstance(each.target.value, str):
            changes[each.target.path] = proven
    arguments = deepcopy(case.call.arguments) if changes else case.call.arguments
    for path, text in changes.items():
        holder: Any = arguments
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = text
    return arguments


def _without_secrets(secrets: Secrets, reason: Message) -> Message:
    """A secret may lie across two parameters, each of which looks harmless."""
    masked = reason.masked(secrets.mask)
    return Message("reason.hidden") if secrets.within(masked) or secrets.within(masked.text("ko")) else masked


def _masked(case: Case, evidence: list[Evidence], reasons: list[Message]) -> tuple[list[Evidence], list[Message], str]:
    """For a call that holds a secret, which no field of its decision may."""
    mask = case.policy.secrets.mask
    evidence = [replace(each, argument=mask(each.argument)) for each in evidence]
    # Any value may be a piece of it. In a command line, quotes can part the pieces.
    is_in_pieces = bool(case.parts) and not case.policy.secrets.within(case.call.text)
    if is_in_pieces or case.policy.secrets.split_across(leaves(case.call.arguments)):
        reason = Message("reason.secret-in-pieces")
        return [replace(each, value=MASK) for each in evidence], [reason], str(reason)
    masked = ((each, mask(str(each.value))) for each in evidence)
    evidence = [each if text == str(each.value) else replace(each, value=text) for each, text in masked]
    return evidence, [_without_secrets(case.policy.secrets, each) for each in reasons], "; ".join(map(mask, reasons))


def _evidence(case: Case) -> tuple[list[Evidence], list[tuple[int, str]]]:
    """For each target, who named it, and where a broker's record has that."""
    evidence, origins = [], []
    for one in (case, *case.parts):
        for each in one.own_proofs:
            target, origin = each.target, each.origin
            evidence.append(Evidence(target.argument, target.value, each.source, each.where, each.gap is None))
            # A path's keys are an outsider's, so they may hold a secret.
            origins.append((origin.step, origin.path and case.policy.secrets.mask(origin.path)) if origin else (0, ""))
    return evidence, origins


def _fired(case: Case) -> dict[Rule, list[Finding]]:
    """The rules that found something, in order."""
    fired: dict[Rule, list[Finding]] = {}
    for rule in WITHOUT_ARGUMENTS if case.call.invalid else RULES:
        for finding in _in_line(case, rule) if case.parts else rule.find(case):
            fired.setdefault(rule, []).append(finding)
    return fired


def _strongest(fired: dict[Rule, list[Finding]]) -> tuple[Verdict, Rule, Finding]:
    """The first refusal or, with none, the first finding."""
    weighed = []
    for rule, findings in fired.items():
        for finding in findings:
            if (verdict := finding.verdict or rule.verdict) == "deny":
                return verdict, rule, finding
            weighed.append((verdict, rule, finding))
    return weighed[0]


def decide(case: Case) -> Decision:
    evidence, origins = _evidence(case)

    # 1. Every rule runs. With no finding, so does the call.
    if not (fired := _fired(case)):
        reason = _PROVEN if evidence else _NO_TARGETS
        return Decision("allow", None, [], str(reason), evidence, _to_dispatch(case), None, [], [reason], origins)

    # 2. The first refusal names the decision. With none, the first finding does, and a person is asked.
    verdict, rule, finding = _strongest(fired)
    remedy = f"Sayso did not run this call ({rule.name}). {finding.remedy or rule.remedy}"

    # 3. A person is told of every rule that fired.
    names, reasons = [], []
    fixes: list[str] = []
    for each, findings in fired.items():
        names.append(each.name)
        for listed in findings[:_LISTED]:
            reasons.append(listed.reason)
            fixes += listed.fixes
        if len(findings) > _LISTED:
            reasons.append(Message("reason.more", count=len(findings) - _LISTED))
    reasons = with_each_part_once(reasons) if case.parts else reasons
    english = "; ".join(reasons)
    if "secret" in names:
        evidence, reasons, english = _masked(case, evidence, reasons)
    if not _NEVER_LIFTED.isdisjoint(names):
        fixes = []
    arguments = None if verdict == "deny" else _to_dispatch(case)
    fixes = [*dict.fromkeys(fixes)]
    return Decision(verdict, rule.name, names, english, evidence, arguments, remedy, fixes, reasons, origins)


def failure(error: Exception) -> Decision:
    """The one place where an error becomes a verdict. Only its type is told: its text could hold anything."""
    reason = Message("reason.error", error=type(error).__name__)
    return Decision("deny", "error", ["error"], str(reason), [], None, f"{reason}. Tell the user.", [], [reason])
