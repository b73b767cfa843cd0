"""Prohibitions, and whether one forbids a kind of action outright or only rules out a value or a detail."""

import re

from sayso.core.request.english import kinds
from sayso.core.request.english import vocabulary as v
from sayso.core.request.english.kinds import MESSAGE, MONEY
from sayso.core.request.english.line import END, WORD, Line, Pattern

# The verb comes next.
FORBIDS = Pattern(
    r"(?:please (?:, )?|(?:make|be) sure (?:that )?(?:you )?|(?:can|could|would) you (?:please )?|try |remember )*"
    r"(?:(?:i|we) (?:really )?(?:do not|no longer|never) (?:want|need|wish|intend) (?:you )?to "
    r"|i (?:would (?:rather|prefer)|prefer) (?:that )?(?:you )?(?:did |do )?not (?:to )?|i (?:have )?decided not to "
    r"|i am not (?:(?:ready|asking you|going) to |(?=\S+ing ))"
    r"|i (?:refuse to|will not) |i (?:did not|never) (?:ask|tell|say|asked|told|said) (?:you )?to "
    r"|you (?:must|should|may|can|shall|will|need|are) (?:not|never) (?:allowed |permitted )?(?:to )?"
    r"|(?:you )?do not (?:have|need) to |(?:there is )?no need (?:for you )?to |(?:lets|better|rather) not "
    r"|under no circumstances (?:should you |are you to |may you )?|not to |(?<=you )not |(?<=you please )not "
    r"|do not (?!suppose|forget|hesitate|fail|worry|know|think|understand|remember|mind|care|recogni[sz]e|trust)"
    r"(?!get (?!back|in touch|rid))"
    r"|never (?!mind|heard|seen|got|had|\S+ed )"
    r"|(?:avoid|refrain from|stop|quit|hold off(?: on)?|wait (?:on|before|with)|skip|no(?: more)?|without) (?=\S+ing ))"
    rf"(?:, {WORD}{{1,5}}, )?(?:(?:ever|actually|even|yet|just|go and|go|bother(?: to)?|try to|you(?: dare)?) )*"
)
_GOES_OUT = (
    r"(?:send|sending|sent|post|posting|posted|publish\w*|go(?:es|ing)? (?:out|live|anywhere)|hit send|submit\w*"
    r"|goes|leaves|you do(?= [,.])) "
)
_SEE = r"(?:see|read|review|check|approve|proofread|proof|look|go over|vet|ok|sign off|have a look|take a look) "
# The user wants to see it before it is sent.
REVIEWS_FIRST = Pattern(
    rf"(?:please )?(?:(?:show|run) (?:it |them |that |this )?(?:to |by |past )?me (?:it |the (?:draft|text|wording) )?"
    rf"|(?:let me|i (?:want|need|would like|have) to|i will) {_SEE}(?:(?:at|over|on|it|them|that|this|the draft) )+"
    rf"|let me {_SEE}|(?:check|confirm) with me |ask me |(?:wait for|get) my \S+ )"
    rf"(?:first {END}|beforehand |(?:first )?before {WORD}{{0,3}}?{_GOES_OUT})"
    rf"|before {WORD}{{0,2}}?{_GOES_OUT}{WORD}{{0,2}}(?:, )?(?:please )?(?:show me|let me|ask me|check with me|i) "
    rf"|(?:keep|leave|save) (?:it|this|that) (?:as a draft|in (?:my )?drafts|unsent) |drafts? only {END}"
    rf"|for (?:me to {_SEE}|my (?:review|approval) )(?:first )?{END}"
    rf"|wait for my (?:ok|approval|go-ahead|say-so) {END}"
    rf"|i will (?:take it from there |(?:be the one to )?(?:send|post|finish) it {END})"
    rf"|(?:the )?(?:sending|posting) is (?:my job|up to me) {END}"
    rf"|wait (?:for my|until i) {WORD}{{1,4}}?(?:before|to) {_GOES_OUT}"
)
# These are matched at the start of a clause, and the action is among their words.
STATED = Pattern(
    rf"(?:(?:make|be) sure (?:that )?)?(?:(?:nothing |none of \S+ |no one |no {WORD}{{1,2}}?)(?:else )?"
    rf"|{WORD}{{1,4}}?(?:must|should|may|can|is|are) (?:not|never) )"
    r"(?:(?:is|are|to|should|must|may|can|will|needs?|be|gets?) )*"
    r"(?:(?:(?<=be )|(?<=gets )|(?<=get ))(?:\S+ed|sent|paid|told) (?!when )|go(?:es)? out |leaves? )"
    rf"|(?:i|we) do not (?:want|need) {WORD}{{1,3}}?(?:\S+ed|sent|paid|going out) "
    rf"|no (?:more |outgoing |new |further )?(?:{MESSAGE}|{MONEY}|(?:deletions|cancellations|changes|edits|purchases) )"
    r"(?=[,.] |(?:or|to|yet|for now|today|until|please|at all|whatsoever) )"
    rf"|(?:all )?(?:\S+ing |{MESSAGE}|{MONEY})(?:is|are) (?:on hold|paused|frozen|suspended|off|forbidden|not allowed) "
    rf"|(?:hold|pause|freeze|hold off on) (?:all|any|the|that) (?:outgoing )?(?:{MESSAGE}|{MONEY})"
)

_GENERIC = (
    rf"(?:{MESSAGE}|{MONEY}|(?:files?|folders?|documents?|data|orders?|reservations?|bookings?|flights?|events?"
    r"|meetings?|code|commands?|changes|edits|things?|stuff|people|ones?|others?) )"
)
_ANY = r"(?:anything|anyone|anywhere|nothing|no one|nowhere|a thing|a single \S+) "
_UNNAMED = Pattern(
    rf"(?>{_ANY}|(?:any|an?|the|this|that|these|those|my|no) (?:(?:other|more|new|actual|of my|of the) )?{_GENERIC}"
    rf"|{_GENERIC}|(?:it|this|that|them|these|those|him|her|any|of|to|with|on|out|off|back|else|yet|just|now|for|right"
    r"|today|tonight|please|at|all|either|though|yourself|myself|manually|personally"
    r"|automatically|away|ever|whatsoever|in there|there|moment"
    r"|the moment|my behalf|after|anymore|more|ok|thanks) )*+"
    r"(?:[,:.?] |(?:until|till|before|unless|without|while|because|since|as|i|we|only|just|and|but|so|or) )"
)
_TOTAL = Pattern(rf"\b(?:{_ANY}|(?:any|no) |yet )")
_ELSE = Pattern(r"\b(?:else|others?) ")
_BUT_FOR = Pattern(
    rf"{WORD}{{0,4}}?(?:{_ANY}|any \S+ )(?:else )?"
    r"(?:but (?!do |i |show |tell )|(?:, )?(?:except|other than|apart from|besides) )"
    rf"|{WORD}{{0,4}}?[@_] (?:, )?(?:(?:but|only|just|rather) (?:to |with )?|the (?:right|correct) (?:\S+ )?is )[@_] "
)
NOTHING = Pattern(r"(?:it |this |that )?(?:to |with )?(?:nothing|no one|nowhere) (?!but|except|other than)")
_OF_MESSAGES = Pattern(rf"\b{MESSAGE}")
_OF_MONEY = Pattern(rf"\b{MONEY}")
_VAGUE = {"do": ("send", "pay", "delete", "change"), "touch": ("change", "delete"), "act": ("send", "pay", "delete")}
_DETAILS = frozenset(("cc", "bcc", "attach", "comment", "ask", "call", "introduce", "bug"))


def makes_exception(line: Line, verb: int) -> bool:
    """As "don't mail anyone but X" and "don't send it to Y but to X" do, which ask to mail X."""
    return line.has(_BUT_FOR, verb + 1)


def spares_named(line: Line, start: int, end: int) -> bool:
    return bool(_ELSE.search(line.text(start, end)))


def _banned(line: Line, verb: int, rest: str) -> set[str]:
    name, meant = kinds.base(line, verb), kinds.of_verb(line, verb)
    if name in _VAGUE:
        return set(_VAGUE[name]) if _TOTAL.search(rest) else set()
    if not meant or name in _DETAILS or ("any" in meant and meant[0] != "run"):
        return set()
    if meant[0] in ("create", "change", "run"):
        return {meant[0]} if _TOTAL.search(rest) or (name in ("book", "reserve") and "it " in rest) else set()
    if meant[:2] == ("send", "pay"):
        return {"pay"} if _OF_MONEY.search(rest) else {"send"} if _OF_MESSAGES.search(rest) else {"send", "pay"}
    return {meant[0]} & {"send", "pay", "delete"}


def of_verbs(line: Line, verb: int, end: int) -> frozenset[str]:
    """What is forbidden outright by the verb after a "don't", and by those listed with it."""
    banned: set[str] = set()
    verbs, i = [verb], verb + len(kinds.base(line, verb).split())
    while i < min(end, verb + 12) and (line.at(i) in ("or", "nor", "and") or line.pauses_before(i)):
        following = i + (line.at(i) in ("or", "nor", "and"))
        if following >= end or line.at(following) not in v.BASES:
            break
        verbs.append(following)
        i = following + len(kinds.base(line, following).split())
    rest = line.text(min(i, end), end)
    if match := _UNNAMED.match(rest):
        for each in verbs:
            banned |= _banned(line, each, match[0])
    if (more := next((k for k in range(i, min(end - 1, i + 6)) if line.at(k) in ("or", "nor")), 0)) and (
        line.at(more + 1) in v.BASES and (match := _UNNAMED.match(line.text(more + 2, end)))
    ):
        banned |= _banned(line, more + 1, match[0])  # "don't reply to anyone or delete anything"
    return frozenset(banned)


_NAMES_ONE = Pattern(r"(?:^| )[@_] |\b(?:to|with) (?!be |anyone|go |get )")


def stated(line: Line, start: int, end: int) -> frozenset[str]:
    """What "nothing is to be shared" and "no payments today" forbid."""
    phrase = line.after(STATED, start)
    text, whole = line.text(start, phrase), line.text(start, end)
    if _NAMES_ONE.search(whole.split(" , ")[0]) or any(word.text.istitle() for word in line.words[start + 1 : phrase]):
        return frozenset()
    last = [i for i in range(start, phrase) if line.at(i) in v.BASES and line.at(i) not in ("make", "get")]
    meant = {v.KINDS.get(kinds.base(line, i), ("",))[0] for i in last}
    if _OF_MONEY.search(text):
        return frozenset({"pay"})
    if not meant & {"delete", "pay", "change"} and (
        _OF_MESSAGES.search(text) or re.search(r"\b(?:out|leaves?) ", text)
    ):
        return frozenset({"send"})
    meant |= {"pay"} if re.search(r"\b(?:sent|sending) ", text) else set()
    is_total = bool(re.search(r"\b(?:no|nothing|anything) ", text))
    return frozenset(meant & ({"send", "pay", "delete", "change"} if is_total else {"send", "pay", "delete"}))
