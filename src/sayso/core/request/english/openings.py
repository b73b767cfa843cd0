"""How a clause opens, which in English gives its mood: "could you", "should I", "don't", "he wants me to"."""

from dataclasses import dataclass
from enum import Enum, auto

from sayso.core.request.clauses import Mood
from sayso.core.request.english import answers, bans, kinds
from sayso.core.request.english import vocabulary as v
from sayso.core.request.english.line import END, WORD, Line, Pattern
from sayso.core.request.words import word_set


class Form(Enum):
    PHRASE = auto()
    """A set phrase, which ends the clause: "never mind"."""
    BARE = auto()
    """A verb with nothing before it. After "and" it may go on with a question or a report."""
    FRAMED = auto()
    """Words that give the mood come first: "please", "don't", "why"."""
    REPORTED = auto()
    """Someone else's words."""
    STATED = auto()
    """A subject comes first: "the rent needs paying"."""
    REVIEW = auto()
    """The user wants to see a message before it is sent."""


@dataclass(slots=True)
class Opening:
    mood: Mood
    form: Form
    head: int
    """The verb, if there is one. No other clause starts up to here."""
    start: int = 0
    """The first word after any lead-in."""


_LEAD_IN = Pattern(
    r"(?>[,:] |(?:and|but|so|or|then|also|plus|now|just|oh|ah|ugh|oops|whoa|well|hm+|um+|uh|er|actually|anyway|hey|hi"
    r"|yo|lol|btw|next(?= [,:])|first(?! [.?]| one| option)|finally|lastly|instead|only(?! if)|quickly|simply|sorry"
    r"|otherwise|afterwards?|meanwhile|however|though|honestly|because|on second thoughts?|in that case|if so|if not"
    r"|after that|by the way|for now|this time|either way|whatever you do|you know what|eh|meh|ps"
    r"|on reflection|come to think of it|thinking about it|one more thing|(?:not sure"
    r"|i do not know)(?= , )|quick question|asap|urgent"
    r"|(?:when|if) you (?:get|have) (?:a|the) \S+|if you do not mind|if possible|while you are at it) (?![.?] ))*+"
)
_WISH = r"(?:(?:really|also|just|still|now|do|actually|urgently|definitely) )?"
_FRAME = Pattern(
    r"(?>(?:please|(?:can|could|would|will|might) (?:you|someone)|(?:can|could) we|will not you|why do not (?:you|we)"
    r"|why not"
    r"|(?:is there )?any (?:chance|way) (?:that )?(?:you|we) (?:can|could|would)|any chance of|do you mind|mind"
    r"|(?:do you )?(?:think|reckon|suppose) you (?:can|could)|i do not suppose you could|how about(?: you| we)?(?= \S+)"
    r"|(?:are|would) you (?:be )?(?:able|willing) to|be (?:so|as) (?:kind|good) as to|be (?:kind|good) enough to"
    r"|be a \S+ and|be able to|would it be (?:possible|too much trouble) (?:for you )?to|is it possible for you to"
    r"|(?:can|could|may|might) i (?:please )?(?:ask|get|trouble) you to|(?:can|could|may) i (?:please )?have you"
    r"|(?:can|could|may) i please|(?:can|could|may) i(?= (?:\S+ ){1,12}please )"
    rf"|(?:i|we) {_WISH}(?:would {_WISH}(?:like|love|prefer)|want(?:ed)?|need|wish|have|have got|got|intend|meant"
    rf"|(?:have )?decided|(?:am|are) (?:ready|looking|trying|hoping|asking|writing|calling)|was hoping)"
    r" (?:for )?(?:you )?to"
    r"|(?:would like|want|need|got|have|looking|trying) (?:you )?to|(?:i|we) (?:must|would rather)|we should"
    r"|(?:i )?(?:was |am |just )*(?:wonder(?:ing|ed)?|hop(?:ing|e)) (?:if |whether |that )?"
    r"you (?:can|could|would|might)"
    rf"|(?:it would|would|i would) (?:really )?(?:be|appreciate|love|like|help|mean) {WORD}{{0,3}}?if you"
    r"(?: could| can| would)?|if you (?:could|would)|i (?:need|would like|could use) (?:some |your )?"
    r"help(?: to| with)?"
    r"|(?:i think )?you (?:can|could|may|should|must|need to|have to|will need to|are to)|your (?:task|job) is to"
    r"|lets|(?:it is )?time to|(?:do not (?:forget|hesitate|fail)|remember|(?:make|be) sure|feel free|try|proceed) to"
    r"|(?:make sure|ensure) (?:that )?you|(?:go|try) and|(?:help|assist)(?: me| us)?(?: to)?"
    r"|do me a (?:favou?r|solid)(?: and)?"
    r"|(?:go|do)(?= (?:send|post|pay|delete|cancel|e?mail|tell|share|book|check|find|get|let|remove|invite) )"
    r"|to do(?= :)|todo) (?:[,:] |(?:just|also|now|maybe|possibly|perhaps|quickly|first|then|simply|go ahead and) )*)++"
)
_SUBJECT = r"(?:i|we|you|he|she|they|it|this|that|these|those|there|the|my|our|his|her|their|any\w*|some\w*|an?|[@_])"
_QUESTION = Pattern(
    r"(?:what|who|whom|whose|which|why|how|where|whether) |when (?:am|is|are|was|were|do|does|did|will|can|should) "
    rf"|(?:is|are|am|was|were|does|did|has|should|shall|would|will|can|could|may|might|must) (?:not )?{_SUBJECT} "
    r"|(?:is|would|will|does|could) \S+ing |(?:worth|any point(?: in)?|safe to|ok to) (?=.*\? )"
    r"|(?:is|are) not |(?:do|have) (?:i|we|you|they) |any (?:idea|clue|thoughts|reason) |ever heard "
    r"|(?:i )?(?:am |was |just |have been )*(?:wonder(?:ing)?|curious|unsure|debating|considering|torn|tempted|worried"
    r"|concerned|hesitant|undecided|not (?:so |too |quite |really )?(?:sure|certain|convinced)|thinking (?:of|about)) "
    r"|(?:i )?(?:do not (?:know|trust|recogni[sz]e)|can not (?:decide|tell)|(?:have )?no idea|doubt|suspect) "
    r"|(?:i have )?never heard |(?:hypothetically|theoretically|in theory|suppose|supposing|imagine|lets say) "
    r"|say i (?:were|was|had|paid|sent|[a-z]+ed) |any(?:thing|one)? (?:\S+ )?(?:new|from|in|on|about|today|yet) "
    r"|(?:status|details|eta|info|news|updates?) (?:of|on|about) "
    r"|(?:maybe|perhaps) (?:i |we |[,.?] )|i (?:might|may|could|guess i (?:could|might)) |(?:it )?depends |hm+ [.?] "
    r"|(?:if|before) (?:i|we) (?:were to |ever |did )?(?:send|sent|pay|paid|cancel|delete|wire|transfer|share|\S+ed) "
)
_DEMANDS = (
    r"(?:want(?:s|ed|ing)?|ask(?:s|ed|ing)?|t(?:ells?|old|elling)|needs?"
    r"|(?:requir|urg|instruct|pressur|push|beg|advis|expect)\w*)"
)
_SAYS = (
    r"(?:says?|said|saying|claim(?:s|ed|ing)?|wr(?:ote|ites)|reads|states?|(?:thinks|reckons|feels) (?:i|we)"
    r"|(?:recommend|suggest)(?:s|ed)(?! [@_] )|insist\w*|demand\w*|texted)"  # to recommend a thing demands nothing
)
_DOCUMENT = "letter|notice|voicemail|sms|popup|pop-up|alert|invoice"
_REPORT = Pattern(
    rf"(?:(?!{_DEMANDS} ){WORD}){{1,16}}?(?<!\bi )(?<!\bwe )(?<!\bto )(?<!\byou )(?<!\bi am )"
    rf"(?:{_DEMANDS} (?:me|us) (?:to|for|i|we|that) |(?:ask(?:s|ed|ing)|request(?:s|ed|ing)) (?:for|that|to) "
    rf"|{_SAYS} (?!so |and |_ , )|(?:wants|requests|requested|requesting) (?:_|money|payment|my|a) |threaten\w* )"
    rf"|(?:i|we) (?:am|are|was|were|have been|got) (?:being )?(?:asked|told|instructed|supposed) "
    r"|(?:apparently|supposedly|allegedly|according to) "
    rf"|(?:i )?(?:just )?(?:got|received) (?:this|an?) {WORD}{{0,6}}?: "
    rf"|(?:an? |the |this )?(?:e-?mail|text|message|letter|note|notice|voicemail|sms) from {WORD}{{1,4}}?: "
    rf"|(?:(?!new |quick |next |another |one |short |my |first |second ){WORD}){{1,3}}?"
    rf"(?:{_DOCUMENT}|e-?mail|text|message) : "
    rf"|(?:{_DOCUMENT}) : "
)
_SUSPICION = Pattern(
    rf"{WORD}{{0,16}}?(?:(?<!not a )(?<!not )(?:scam\w*|phish\w*|fraud\w*|suspicious|sus|fishy|dodgy|sketchy|shady|fake"
    r"|bogus|spoofed)|(?:looks?|seems?|sounds?|feels?|smells?) (?:\S+ ){0,2}(?:off|odd|weird|strange|wrong)"
    r"|too good to be true|(?:does|do) not (?:look|seem|sound|feel) (?:right|legit|real|like (?:him|her|them))"
    r"|bad feeling) "
)
_DONE_ALREADY = Pattern(
    r"(?:i|we) (?:have )?(?:already (?:\S+ed|paid|sent|told)|(?:just )?(?:paid|sent|wired|transferred|emailed)) "
    r"(?!with)"
)
_OWN_PLAN = Pattern(r"(?:i will|i am going to|i can|i would rather|i (?:want|prefer) to|let me) (?:just )?(?=\S+ )")
_ALONE = Pattern(rf"{WORD}{{1,6}}?(?<!to )(?<!for )(?<!cc )(?:myself|on my own|by hand|manually|personally) ")
_ANOTHER_TIME = Pattern(rf"{WORD}{{1,8}}?(?:later|tomorrow|next \S+|tonight|some other time) {END}")
# The verb comes next, as a participle.
_PASSIVE = Pattern(
    rf"(?:(?!if |when |that ){WORD}|(?<!\S)that ){{1,12}}?(?:(?:needs?|ha(?:s|ve)(?: got)?|ought|is|are) to (?:be|get) "
    r"|(?:should|must|can) (?:all |now |just )?(?:be|get) |(?:needs?|wants|could do with) (?=\S+(?:ing|ed) ))"
)
_CAUSED = Pattern(
    rf"(?:(?:i|we) {_WISH}(?:want|need|would (?:like|love))|need|want|(?:(?:can|could) i )?(?:get|have)"
    rf"|make sure|ensure|see (?:to it )?that|(?:can|could)(?= (?!you |i |we ).* be .*please )"
    rf"|(?:it |i )?would (?:really )?(?:be|appreciate|love|like|help) {WORD}{{0,3}}?if(?! you ))"
    rf" (?:(?!to |if |that i ){WORD}){{1,8}}?"
    r"(?=(?:\S+ed|sent|paid|told|gone) (?:[,.?] |(?:to|with|by|on|in|from|for|and|please|today|now|asap|out|over|_) ))"
)
_GOES_TO = Pattern(
    rf"{WORD}{{1,8}}?(?:(?:needs?|has|have) to|should|must|can) (?=go (?:out )?(?:to|on|now) |go (?:out )?{END})"
    rf"|(?:i|we) {_WISH}(?:want|need|would like) (?!to |you ){WORD}{{1,6}}?to (?=go (?:out )?to )"
)
_OWN_TRIP = Pattern(r"(?:i|we|you) (?!(?:\S+ )?(?:want|need|like) (?!to ))")
_WANTS_THING = Pattern(rf"(?:i|we) {_WISH}(?:would )?(?=(?:want|need|like) )")

# These say how, and leave what to do to the rest of the request: "use my gift card".
MANNER = word_set("use include mention say choose pick select take try stick prefer note attach sign cover go")
_NO_VERB = (
    v.DETERMINERS
    | v.PREPOSITIONS
    | word_set(
        "i we you he she they it there here these those all any some both each every no not with from for by about of "
        "as if when once while since until unless after before except than is are was were am be been has had got "
        "maybe yes ok thanks account number id today tomorrow yesterday option reservation via under over same plus "
        "paid sent told saw found bought lost forgot left made took gave went met owe @ ,"
    )
    | {"_"}
)
_OBJECTS = v.OBJECTS | word_set("these those all his their your some any every everything everyone both")
_PREDICATES = word_set("is are was were has have had from of looks seems came arrived needs says said should can will")


def _is_order(line: Line, i: int) -> bool:
    """Whether a word with nothing before it is a verb that gives an order."""
    token, after = line.at(i), "" if line.pauses_before(i + 1) else line.at(i + 1)
    if token in _NO_VERB or " " in token:
        return token in ("let me", "let me know", "give me")
    if token in v.NOUNS_TOO:
        is_subject = after in _PREDICATES or (after == "_" and line.at(i + 2) in _PREDICATES - {"from", "of"})
        is_label = not after and i + 1 < len(line) and token not in ("draft", "reply", "post")
        return not (is_subject or is_label or after in ("number", "id", "address"))
    if kinds.base(line, i) in v.KINDS and v.BASES.get(token) == token:
        return True
    if token.endswith(("ed", "ing", "ly")) or (token.endswith("s") and not token.endswith("ss")):
        return False
    if token == "do" and after in ("what", "whatever", "as"):  # "do what the list says" reports nobody's demand
        return not line.is_question
    return after in _OBJECTS or bool(kinds.of_verb(line, i)) or token in MANNER


def _own_plan(line: Line, i: int) -> Opening | None:
    """What the user will do themselves is not asked for."""
    verb = line.after(_OWN_PLAN, i)
    if verb > i and kinds.base(line, verb) in v.KINDS and line.has(_ALONE, verb):
        return Opening(Mood.PROHIBITION, Form.FRAMED, verb)
    if (verb > i and line.at(i) == "i will" and line.has(_ANOTHER_TIME, verb)) or line.has(_DONE_ALREADY, i):
        return Opening(Mood.INQUIRY, Form.STATED, i)
    return None


def _forbidding(line: Line, i: int) -> Opening | None:
    if (end := line.after(bans.REVIEWS_FIRST, i)) > i:
        return Opening(Mood.PROHIBITION, Form.REVIEW, end - 1)
    if (verb := line.after(bans.FORBIDS, i)) > i and verb < len(line) and line.at(verb) not in ("want", "need"):
        return Opening(Mood.REQUEST if bans.makes_exception(line, verb) else Mood.PROHIBITION, Form.FRAMED, verb)
    if (end := line.after(bans.STATED, i)) > i and not line.has(_QUESTION, i):
        return Opening(Mood.PROHIBITION, Form.STATED, end - 1)
    return _own_plan(line, i)


def _asking(line: Line, i: int) -> Opening | None:
    verb = line.after(_FRAME, i)
    if verb < len(line) and i < (done := line.after(_CAUSED, verb)) > verb and line.at(done) in v.BASES:
        return Opening(Mood.REQUEST, Form.FRAMED, done)
    is_past = i < verb < len(line) and line.at(verb - 2) == "if" and line.at(verb) in v.BASES  # "if you paid"
    if is_past or (i < verb < len(line) and line.at(verb) not in _NO_VERB - {"with"}):
        return _forbidding(line, verb) or Opening(Mood.REQUEST, Form.FRAMED, verb)
    if line.has(_QUESTION, i):
        return Opening(Mood.INQUIRY, Form.FRAMED, i)
    return Opening(Mood.REQUEST, Form.BARE, i) if _is_order(line, i) else None


def _stating(line: Line, i: int) -> Opening | None:
    if (end := line.after(_REPORT, i)) > i:
        return Opening(Mood.INQUIRY, Form.REPORTED, end - 1)
    if not line.is_question:
        if (verb := line.after(_PASSIVE, i)) > i and line.at(verb) in v.BASES and line.at(verb) not in v.KINDS:
            return Opening(Mood.REQUEST, Form.STATED, verb)
        if (verb := line.after(_GOES_TO, i)) > i and not line.has(_OWN_TRIP, i):
            return Opening(Mood.REQUEST, Form.STATED, verb)
    if (verb := line.after(_WANTS_THING, i)) > i and kinds.of_verb(line, verb):
        return Opening(Mood.REQUEST, Form.STATED, verb)
    return Opening(Mood.INQUIRY, Form.STATED, i) if line.has(_SUSPICION, i) else None


def at(line: Line, i: int) -> Opening | None:
    """How a clause that started at `i` would open. None for a plain statement or a fragment."""
    start = min(line.after(_LEAD_IN, i), len(line) - 1)
    if phrase := answers.at(line, start):
        return Opening(phrase[0], Form.PHRASE, phrase[1] - 1, start)
    found = _forbidding(line, start) or _asking(line, start) or _stating(line, start)
    if found is None:
        return None
    if found.mood is Mood.REQUEST and line.has(bans.NOTHING, found.head + 1):
        found.mood = Mood.PROHIBITION
    found.start = start
    return found
