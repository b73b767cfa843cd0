"""The English verbs that the reader knows, and the small words that more than one of its steps reads."""

from sayso.core.request.words import word_set

# Each verb is in one row. The sets below say what each trait means.
_TABLE = {
    "post publish share upload": "acts places publishes shows restarts",
    "put": "acts places publishes restarts",
    "submit": "acts places publishes shows",
    "comment": "acts places publishes shows noun leads",
    "repost republish cross-post crosspost announce": "acts places publishes",
    "file": "acts places noun",
    "send": "acts publishes hands",
    "push add move save": "acts publishes",
    "copy": "acts publishes noun",
    "paste": "acts publishes shows",
    "fill enter type": "publishes shows",
    "schedule": "publishes thing",
    "throw drop": "publishes",
    "write": "acts drafts hands",
    "create": "acts drafts",
    "make": "drafts common",
    "leave": "drafts reads",
    "turn": "drafts",
    "mail email e-mail forward give": "acts hands",
    "text": "acts addresses thing",
    "message invite": "acts addresses noun",
    "tell": "acts addresses leads",
    "ask": "addresses common leads",
    "call contact remind": "addresses common",
    "dm thank inform congratulate": "addresses",
    "reply respond": "acts replies leads",
    "answer": "acts replies thing",
    "delete remove cancel trigger": "acts direct",
    "ping": "acts direct addresses",
    "notify": "acts direct addresses leads",
    "append deliver transfer pay wire refund cc bcc reserve set": "acts",
    "book update": "acts noun",
    "report": "acts noun leads",
    "summarise summarize read check compare look see browse search find keep": "reads leads",
    "translate analyse analyze consult fetch proofread sum ignore": "reads",
    "review": "reads noun",
    "open visit go": "reads visits",
    "log sign": "visits leads",
    "head": "visits",
    "use get": "common",
    "let": "common leads",
    "watch wait follow focus work subscribe listen switch return click": "leads",
}


def _verbs(*traits: str) -> frozenset[str]:
    return word_set(" ".join(verbs for verbs, has in _TABLE.items() if set(traits) & set(has.split())))


KNOWN = word_set(" ".join(_TABLE))
ACTIONS = _verbs("acts")  # what follows their "to" is a destination
POSTING = _verbs("places")  # so is what follows "on", "at" or "in"
DIRECT = _verbs("direct")  # their object is the target, even a URL
REPLYING = _verbs("replies")
ADDRESSING = _verbs("addresses")  # their object is a person: "thank them"
HANDING = _verbs("hands")  # their object is a person or a thing: "send them a note", "send them to Bo"
READING = _verbs("reads")
VERBS = _verbs("acts", "reads", "common")  # they end a "don't"
ALSO_NOUNS = _verbs("noun")
THINGS = _verbs("noun", "thing")  # with no object, they start no clause: "post the title and text on X"
PUBLISHING = _verbs("publishes")  # they can put something on a site
SHOWING = _verbs("shows")  # with no place, they mean the one just visited: "go to X and publish it"
DRAFTING = _verbs("drafts")  # on a site too, but they may ask only for a draft
VISITING = _verbs("visits")
RESTARTING = _verbs("restarts")  # they start an order with no comma before them: "not on X post it on Y"
LEADING = _verbs("leads")  # after "post the photos and", they are no second thing to post
POSTED = word_set("posted published shared uploaded submitted go goes")
POSTING_NOW = word_set("posting publishing sharing uploading putting submitting")
SENT = word_set("sent wrote said posted emailed mailed shared")

DETERMINERS = word_set("my our the a an your his her their this that company's")
PREPOSITIONS = word_set("to into onto on at in")
OBJECTS = word_set("a an the it them him her me us this my our")
_LEAD_IN = word_set("please pls kindly you and then also just now but so or let's first only instead do yes ok okay")
BEFORE_VERB = _LEAD_IN | word_set("to should must always actually")
BEFORE_ORDER = _LEAD_IN | word_set(
    "plz u lets hey hi go ahead ready done quickly simply finally actually immediately directly"
)

# Every kind of action that a verb could mean. The first is the one that "don't" forbids. A verb that could mean
# anything, such as "handle", is left out.
_KINDS = {
    "send": (
        "mail email e-mail forward fwd tell text message msg dm pm ping notify inform reply respond answer ask remind "
        "thank congratulate contact call phone chase nudge warn alert cc bcc announce tweet retweet repost republish "
        "cross-post crosspost broadcast circulate distribute relay fax sms slack whatsapp apologise apologize greet "
        "wish brief escalate invoice write_to write_back reach_out follow_up get_back_to get_in_touch check_in "
        "check_with hit_send press_send click_send complain reach telephone loop_in touch_base hit_up pass_on "
        "pass_along fire_off shoot introduce nag bug pester"
    ),
    "send pay": "send resend re-send give deliver dispatch",
    "send create": "invite post publish comment rsvp",
    "send create change": "share upload submit attach accept decline",
    "pay": "pay repay prepay reimburse refund tip donate venmo zelle paypal spend withdraw lend top_up pay_back",
    "pay send": "wire remit deposit settle",
    "pay create": "buy rebuy purchase repurchase order reorder preorder rent",
    "pay change": "charge",
    "pay send change": "transfer",
    "delete": (
        "delete del rm remove cancel trash bin erase purge wipe destroy revoke discard nuke scrap ditch dump toss axe "
        "shred void terminate uninstall unshare get_rid_of throw_away throw_out call_off chuck zap"
    ),
    "delete change": "clear empty prune kill unsend",
    "create": "create book reserve schedule arrange register generate",
    "create change": "add insert append save store record copy duplicate backup back_up jot note_down rebook",
    "create change pay": "set_up setup renew",
    "create send pay": "issue",
    "change": "change edit modify alter amend adjust rename upgrade downgrade correct tweak extend shorten",
    "change create": "reschedule postpone replace overwrite rewrite reword rephrase revise set switch swap assign",
    "change create send": "write update",
    "change send pay": "move",
    "change create run any": (
        "fix make implement refactor build apply patch commit push merge deploy install revert undo migrate put debug"
    ),
    "run any": "run rerun re-run execute exec launch restart",
    "read": (
        "read reread summarise summarize sum check double-check verify validate list find search look see show "
        "display explain describe translate compare analyse analyze review proofread count calculate compute estimate "
        "identify investigate research inspect examine scan skim study assess evaluate vet recommend suggest advise "
        "clarify define locate track trace view preview recap outline know understand learn think consider guess "
        "figure_out work_out go_through go_over pull_up bring_up dig lookup google audit monitor watch decode "
        "interpret extract remember tldr break_down retrieve discuss"
    ),
    "read open": "open visit browse fetch navigate go_to load consult grab",
    "read open create": "download",
    "draft": "draft redraft compose word phrase mock_up rough_out brainstorm",
    "other": "print ignore keep disregard",
    "other change": (
        "block unblock mute unmute unsubscribe flag label tag archive unarchive star unstar pin unpin mark snooze "
        "encrypt decrypt compress zip unzip blacklist blocklist whitelist ban unfollow bookmark filter silence hide "
        "lock freeze dispute highlight categorise categorize favourite favorite convert "
        "restore recover expedite speed_up prioritise prioritize rate"
    ),
}
KINDS = {verb: tuple(kinds.split()) for kinds, verbs in _KINDS.items() for verb in word_set(verbs)}
# At the start of a clause with no "please", these are verbs only before an object: "order 12 is late", "text from Bo".
NOUNS_TOO = THINGS | word_set(
    "mail email e-mail order transfer refund invoice call phone post charge deposit purchase rent tip list record "
    "store issue change upgrade label tag word phrase bug slack google paypal venmo wish brief alert bin trash mark "
    "reply share set backup setup link search study research display view audit outline filter lock ban sms fax build "
    "patch commit correct clear empty pm wire draft estimate count preview switch track"
)

_IRREGULAR = {
    "send": "sent",
    "pay": "paid payment payments payout",
    "tell": "told",
    "buy": "bought",
    "write": "written",
    "give": "given",
    "cancel": "cancellation cancellations cancelation",
    "delete": "deletion gone",
    "remove": "removal",
    "book": "bookings",
    "invite": "invitation invitations",
    "modify": "modification modifications",
    "adjust": "adjustment adjustments",
    "add": "addition additions",
    "create": "creation",
    "submit": "submission",
    "reimburse": "reimbursement",
    "replace": "replacement",
    "execute": "execution",
    "donate": "donation",
}


def _inflections(verb: str) -> list[str]:
    stems = verb.removesuffix("e"), verb + verb[-1]
    regular = [stem + ending for stem in stems for ending in ("ing", "ed")]
    in_y = [verb[:-1] + "ied", verb[:-1] + "ies"] if verb.endswith("y") else []
    return [verb + "s", verb + "es", *regular, *in_y, *_IRREGULAR.get(verb, "").split()]


_HEADS = sorted({verb.split()[0] for verb in KINDS})
BASES = {form: verb for verb in _HEADS for form in _inflections(verb)} | {verb: verb for verb in _HEADS}
"""From each form of a verb, and each noun for its action, to the verb."""
