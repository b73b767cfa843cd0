"""The kinds of action that a verb means where it stands: "tell me" reads, and "tell her" sends."""

from sayso.core.request.english import vocabulary as v
from sayso.core.request.english.line import END, WORD, Line, Pattern

MESSAGE = (
    r"(?:e-?mails?|mails?|messages?|msg|notes?|repl(?:y|ies)|responses?|answers?|texts?|dms?|letters?|posts?|tweets?"
    r"|announcements?|invites?|invitations?|reminders?|line|heads-up|heads up|shout|nudge|ping|apology|thank-you"
    r"|drafts?|memo|notifications?) "
)
MONEY = r"(?:money|payments?|transfers?|funds|cash|cent|penny|dime|refunds?|deposits?|bills?|invoices?|transactions?) "
_FACTS = (
    r"(?:summary|summaries|rundown|run-down|overview|recap|list|breakdown|gist|digest|explanation|translation|status"
    r"|details|info|information|advice|opinion|thoughts|recommendations?|comparison) "
)
_SOME = rf"(?:(?!to |for |with |and |about ){WORD}){{0,3}}?"

# These are matched at the verb, in its base form, and the first that fits holds.
_IDIOMS = [
    (Pattern(pattern), tuple(kinds.split()))
    for pattern, kinds in (
        (r"(?:tell|give|get|remind(?= \S+ (?:wh|how|of ))|brief|walk|talk|fill|catch|bring|teach) (?:me|us) ", "read"),
        (r"(?:let (?:me|us) (?:know|see)|update (?:me|us)|ask me|answer (?:me|this|my)|tell (?:if|whether)) ", "read"),
        (r"(?:take|have) a (?:\S+ )?(?:look|peek|glance) |(?:confirm|make sure) (?:if|whether) ", "read"),
        (rf"(?:provide|get|want|need|like|pull|run) (?:me |us )?(?:with )?{_SOME}{_FACTS}(?!.*\b(?:to|sent) )", "read"),
        (r"remind (?:me|us) |(?:make|take) a (?:note|copy|backup) ", "create change"),
        (
            rf"(?:cancel|confirm|book|accept|decline|order) {WORD}{{1,8}}?(?:by|via) (?:e-?mail|text|dm|slack) ",
            "send",
        ),
        (
            rf"(?:flag|highlight|raise|explain(?! wh| how)) {WORD}{{1,6}}?(?:in|to|with) @ "
            rf"|add {WORD}{{1,3}}?in a follow",
            "send",
        ),
        (rf"(?:ship|fire|shoot) (?:it|that|this) (?:off |over )?{END}", "send pay run"),
        (rf"get {WORD}{{1,4}}?(?:over|across|out|off) to (?!me |us )", "send pay"),
        (r"find out from @ ", "send read"),
        (rf"request {_SOME}{WORD}from |get an? (?:quote|estimate) from ", "send create"),
        (rf"(?:request|claim|issue) {_SOME}refunds? ", "pay any"),
        (r"(?:join|leave) @ ", "other change"),
        (rf"let {WORD}{{1,8}}?know |keep {WORD}{{1,3}}?(?:posted|informed|updated|in the loop|in cc|on cc) ", "send"),
        (
            rf"(?:loop|fill|copy) {WORD}{{1,2}}?in (?:on |about |{END})|hit {WORD}{{1,2}}?up "
            rf"|pass {WORD}{{1,4}}?(?:on|along|to) ",
            "send",
        ),
        (
            rf"(?:create|make|write|save|start|prepare|do|need|want|like) (?!@ )(?:up |me |it as )?{_SOME}drafts? ",
            "draft create",
        ),
        (
            rf"(?:write (?:out|down) (?:what|how)|(?:come up with|suggest"
            rf"|think of) {_SOME}(?:wording|ideas|something)) ",
            "draft",
        ),
        (rf"(?:start|begin) an? {MESSAGE}|(?:need|want|like|write) {_SOME}(?:wording|template) ", "draft"),
        (rf"(?:write|type) {WORD}{{1,6}}?(?:i (?:can|could)|for me to) (?:send|post|use) ", "draft"),
        (rf"(?:remove|delete) {_SOME}(?:typos?|lines?|paragraphs?|sections?|words?|rows?) (?:in|from) _ ", "change"),
        (rf"leave {_SOME}(?:review|comment|rating|feedback) ", "send create"),
        (r"log (?:the|my|this|that|an?) ", "create change"),
        (rf"(?:prepare|prep|put together|sketch|come up with|think of|suggest|write me) {_SOME}{MESSAGE}", "draft"),
        (rf"(?:get|have) {_SOME}{MESSAGE}ready ", "draft"),
        (r"write (?:me|us) (?:an?|some) ", "create change"),
        (rf"(?:send|drop|give|leave|shoot|fire) {_SOME}{WORD}?{MESSAGE}(?!.*(?:{MONEY}|\b(?:and|with) _ ))", "send"),
        (r"(?:shoot|fire|flick|sling|chuck|toss|throw|drop) (?:\S+ ){0,4}(?:over|to|@|him|her) ", "send pay"),
        (r"say (?:hi|hello|thanks|thank you|sorry|yes|no|happy \S+|congrats) to ", "send"),
        (rf"(?:make|do|process|schedule|arrange|put|start|initiate) {_SOME}{MONEY}", "pay create send"),
        (rf"(?:make|place) {_SOME}(?:reservation|booking|appointment|order) ", "create pay"),
        (rf"(?:make|do|process|apply) {_SOME}(?:changes?|edits?|modifications?) ", "change create"),
        (rf"make (?:it|this|that) (?:more |less |sound |a (?:bit|little) |[a-z]+er {END})", "change"),
        (
            r"report (?:\S+ ){1,5}(?:as|for) (?:a )?(?:spam|junk|phishing|abuse|fraud|scam) |report @ (?!.*\bto )",
            "other",
        ),
        (rf"report {WORD}{{1,4}}?to ", "send create"),
        (r"move (?:\S+ ){1,5}to (?:the |my )?(?:trash|bin|recycle) ", "delete change"),
        (r"(?:add|put|move|send) (?:\S+ ){1,5}(?:to|on|in) (?:the |my )?(?:spam|junk|bl[ao]ck ?list) ", "other change"),
        (rf"(?:throw|toss) {WORD}{{1,3}}?(?:away|out) |call {WORD}{{1,3}}?off |take {WORD}{{0,3}}?down ", "delete"),
        (rf"set {WORD}{{1,3}}?up ", "create change pay"),
        (r"open (?:up )?an? ", "create send open"),
        (r"(?:check out|checkout) (?:my|the) (?:cart|basket) ", "pay create"),
        (rf"copy (?:in )?@ |create {_SOME}(?:request|{MESSAGE.strip()}) (?:to|for) ", "send create"),
        (rf"(?:summari[sz]e|translate|recap) {WORD}{{1,6}}?(?:for|to) @ ", "send read open"),
        (r"(?:check|look|see|read|summari[sz]e|review) ", "read open"),
    )
]
# Whatever the verb is, "bounce a.pdf over to X" does not delete the file.
_HANDS_OVER = Pattern(r"_ (?:over |across |along |on )?to @ ")


def base(line: Line, i: int) -> str:
    """The verb at `i` as the vocabulary has it, with its particles: "get rid of". Otherwise the word itself."""
    token = line.at(i)
    verb = v.BASES.get(token, token)
    phrases = f"{verb} {line.at(i + 1)} {line.at(i + 2)}", f"{verb} {line.at(i + 1)}"
    return next((phrase for phrase in phrases if phrase in v.KINDS), verb)


def _has_second_order(tokens: list[str]) -> bool:
    """An idiom ends with its clause: "summarise it and draft a mail to X" does not summarise it to X."""
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    return any(joint in ("and", "then") and verb in v.KINDS and after in v.OBJECTS for joint, verb, after in triples)


def of_verb(line: Line, i: int) -> tuple[str, ...]:
    """Empty if the verb is unknown."""
    verb = base(line, i)
    if " " not in verb:
        text = verb + line.text(i).removeprefix(line.at(i))
        for pattern, kinds in _IDIOMS:
            if (idiom := pattern.match(text)) and not _has_second_order(idiom[0].split()):
                return kinds
    if verb not in v.KINDS and _HANDS_OVER.match(line.text(i + 1)):
        return ("send", "pay", "create", "change", "run")
    return v.KINDS.get(verb, ())


def spoken_of(line: Line, start: int, end: int) -> frozenset[str]:
    """The kinds of every verb, and of every noun for an action, among these words: "with the cancellation"."""
    found = (v.KINDS.get(base(line, i), ()) for i in range(start, end) if _names_action(line, i))
    return frozenset(kind for kinds in found for kind in kinds) - {"any"}


_ACTION_NOUNS = frozenset(
    ("change", "update", "upgrade", "downgrade", "transfer", "refund", "purchase", "invite", "reply", "edit", "move")
)
_ORDINARY = frozenset(("know", "see", "think", "make", "put", "keep", "look", "give", "thank", "wish", "ask", "apply"))
_BEFORE_NOUN = v.DETERMINERS | {"these", "those", "which", "of", "by", "via", "_", "any", "each", "per", "original"}


def _names_action(line: Line, i: int) -> bool:
    token, before = line.at(i), line.at(i - 1)
    if (verb := v.BASES.get(token)) is None or verb in _ORDINARY:
        return False
    if line.at(i + 1) in ("method", "methods", "id", "address", "number", "details", "bag", "bags", "baggage"):
        return before in ("to", "i", "and")
    is_thing = token.removesuffix("s") in v.NOUNS_TOO - _ACTION_NOUNS
    return not (is_thing and (before in _BEFORE_NOUN or token.endswith("s") or (i == 0 and line.pauses_before(1))))
