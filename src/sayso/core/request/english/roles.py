"""English markers come before the value: "not X", "the mail from X", "post it to X".

One pass over each sentence. A marker opens a scope, which gives its role to every word until the clause ends.
"""

import re
from dataclasses import dataclass, replace

from sayso.core.request.english import addressees, paths
from sayso.core.request.english import vocabulary as v
from sayso.core.request.words import Role, Word, plain_at, word_set

_ABOUT = word_set(
    "about regarding concerning based_on according_to sent_by written_by posted_by shared_by summary_of "
    "refer_to referring_to mentioning"
)
# After one of these, "to" starts what the thing is about: "an introduction to X".
_RELATED = word_set("link links similar related compared introduction intro guide reference alternative alternatives")
_PROHIBITING = word_set(
    "don't dont never do_not must_not mustn't should_not shouldn't not_to no_need avoid stop no_longer nothing_to "
    "no_circumstances refrain_from may_not won't_need stay_out stay_away keep_out keep_away hands_off steer_clear"
)
_NOT_A_PROHIBITION = word_set(
    "suppose forget hesitate fail worry mind know think remember have see seen understand like "
    "care wait miss get_what get_why "
    "get_how"
)
_EXCEPTING = word_set(
    "not except excluding exclude without skip skipping omit neither nor minus instead_of rather_than other_than "
    "apart_from aside_from leave_out leaving_out"
)
_ONLY = word_set("but except other_than apart_from aside_from besides")
_ANY = word_set("any anyone anybody anything anywhere")
_ALL = _ANY | word_set("all whole entire every everyone everybody everything everywhere")
_STATING = word_set(
    "am is are was were i'm it's he's she's we're they're that's did does have has had if or why will can"
)
_NOT_EXCEPTING = word_set("only just sure yet already later")
_EXCLUDED_AFTER = word_set(
    "should_not shouldn't must_not mustn't should_never must_never may_not doesn't_need is_excluded are_excluded "
    "excluded is_wrong"
)
_LEFT = word_set("out off alone untouched")
_NOT_NAMES = v.ACTIONS | v.READING | v.BEFORE_VERB | {"i", "i'm", "i'll"}
_KEEPS_VERB = v.PREPOSITIONS | _EXCEPTING
_NEW_CLAUSE = word_set("and but then so just instead because while")
_FILLERS = word_set("and or nor to on the my our also")

# These are matched against `ahead`.
_FORBIDS = re.compile(r"you (?:can't|cannot|can not|didn't)|no(?= (?:more )?(?:e?-?mail|message|cop|b?cc|repl)\w* to )")
_TELLS_OF_THE_PAST = re.compile(
    r"(?:saw|got|came|sent|paid|wrote|told|went|had|heard|been|seen"
    r"|(?!need|proceed|feed|embed|exceed|wanted|asked)[a-z]+ed) "
)
_GETS_NOTHING = re.compile(
    r"(?:from|off) (?:the )?(?:recipients?|b?cc) |(?:is|are) not to |(?:must|should) (?:stay|remain) (?:as|un)"
    r"|(?:stays|(?:must|should|can) stay) (?:then |put |for now |after all )*$"
    r"|(?:is|are|stays?) (?:\S+ly )?(?:off[ -]limits|out of (?:bounds|scope)|read[ -]only|untouched|frozen) "
)
_DOES_NOT = re.compile(r"(?:doesn't|don't|isn't|aren't|won't|can't|never|(?:does|do|is|are) not) (?!miss|forget|left)")
_KEEPS_INFORMED = re.compile(r"keep (?:\S+ ){1,3}(?:(?:in|on) (?:b?cc|copy|the loop)|posted|informed|updated|copied) ")
_COMPOSES = re.compile(r"(?:write|create) (?:an?|some|something) (?!(?:\S+ )?request )|\S+ (?:me|us|@) ")


def _pair(words: list[Word], i: int) -> str:
    return f"{words[i].plain} {words[i + 1].plain}" if i + 1 < len(words) and not words[i].stop else ""


def _length(words: list[Word], i: int, markers: frozenset[str]) -> int:
    """How many words long the marker at `i` is; 0 if there is none."""
    return 2 if _pair(words, i) in markers else 1 if words[i].plain in markers else 0


def ahead(words: list[Word], i: int, *, names: bool = False) -> str:
    """The next few words, each followed by a space. An address is `@`, and any other value `_`, as are `names`."""
    return "".join(
        ("@" if word.kind == "address" else "_" if not word.plain or (names and is_name(word)) else word.plain) + " "
        for word in words[i : i + 7]
    )


def _behind(words: list[Word], i: int, count: int) -> set[str]:
    return {word.plain for word in words[max(0, i - count) : i]}


def is_name(word: Word) -> bool:
    return word.text[0].isupper() and word.plain not in _NOT_NAMES


def _list_goes_on(words: list[Word], i: int, names: bool) -> bool:
    """Whether the words from `i` add an item to a list, as opposed to starting a clause."""
    for word in words[i : i + 4]:
        if word.plain in ("or", "nor"):
            return True
        if word.plain not in _FILLERS:
            return (word.is_value and word.plain not in v.VERBS) or (names and is_name(word))
    return False


def _verb_follows(words: list[Word], i: int) -> bool:
    """Whether the words from `i` start a clause, as opposed to naming one more thing: "and the slides"."""
    i += words[i].plain == "and"
    plain, after = plain_at(words, i), plain_at(words, i + 1)
    if not plain or plain in _FILLERS - {"the"} or "," in words[i].stop or after in ("or", "nor"):
        return plain == "also" and after in v.VERBS
    if plain in v.VERBS:
        return plain not in v.ALSO_NOUNS or after not in ("to", "and")
    if plain in v.BEFORE_VERB or plain in ("i", "i'm", "i'll", "we", "it", "it's"):
        return True
    states = "," in words[i - 1].stop and not _STATING.isdisjoint(ahead(words, i).split()[:4])
    return states or (after in v.OBJECTS and not plain.endswith(("ly", "ing")))


@dataclass(slots=True)
class _Scope:
    verb: str = ""
    """`tell` stands for any verb after which "to" names no place to post."""
    role: Role | None = None
    whole: bool = False
    """Whether the scope is the whole clause ("don't send it to X") or one noun phrase ("not the draft")."""
    sender: bool = False
    length: int = 0
    """Words in the scope so far."""

    lacking: bool = False
    """Whether the scope says what to do without, so that a place ends it: "without images on X"."""

    def open(self, role: Role | None, *, whole: bool = False, sender: bool = False, lacking: bool = False) -> None:
        self.role, self.whole, self.sender, self.length, self.lacking = role, whole, sender, 0, lacking


def _is_only(words: list[Word], i: int, scope: _Scope) -> bool:
    """Whether the marker at `i` makes an exception to a "no": "don't mail anyone but X", "nobody except X"."""
    if not _length(words, i, _ONLY):
        return False
    behind = _behind(words, i, 3)
    if not (behind & _ANY if scope.whole else behind & {"nobody", "no-one"}):
        return False
    return words[i].plain != "but" or _list_goes_on(words, i + 1, names=True)


def _ends_clause(words: list[Word], i: int, scope: _Scope) -> bool:
    before, word = words[i - 1], words[i]
    if scope.whole and scope.length <= 1 and not before.is_value and word.plain != "just":
        return False  # "don't delete, move or rename X"
    if _is_only(words, i, scope):
        return False
    if word.plain in _NEW_CLAUSE - {"and"}:
        return True
    if scope.whole and "\n" not in before.stop:
        return (word.plain == "and" or "," in before.stop) and _verb_follows(words, i)
    if word.plain == "and" or "," in before.stop or ("\n" in before.stop and before.plain not in v.PREPOSITIONS):
        return not _list_goes_on(words, i, names="\n" not in before.stop or ":" in before.stop or scope.length == 1)
    # "Instead of X use Y"
    return scope.role is Role.EXCLUDED and before.is_value and word.plain in v.VERBS - v.ALSO_NOUNS - v.POSTING


def _prohibition(words: list[Word], i: int) -> int:
    """How many words long the "don't" at `i` is; 0 if there is none."""
    # "Stop, mail it to X" and "stop order 12" rule nothing out.
    is_whole = words[i].plain == "stop" and (bool(words[i].stop) or plain_at(words, i + 1) in ("order", "what"))
    if words[i].plain == "never" and _TELLS_OF_THE_PAST.match(ahead(words, i + 1)):
        return 0  # "I bet she never saw it"
    if is_whole or (plain_at(words, i - 1) == "why" and plain_at(words, i + 1) in ("you", "we")):
        return 0
    may_start = words[i].plain in ("you", "no") and not words[i].stop and plain_at(words, i - 1) != "if"
    if may_start and (match := _FORBIDS.match(ahead(words, i))):
        return len(match[0].split())
    return _length(words, i, _PROHIBITING)


def _is_all_but(words: list[Word], i: int) -> bool:
    """As in "the whole team but X", and unlike "all of it not to X but to Y"."""
    if words[i].plain != "but" or _ALL.isdisjoint(behind := _behind(words, i, 5)):
        return False
    adjacent = plain_at(words, i - 1) in _ALL
    return adjacent or (not behind & {"not", "don't"} and _list_goes_on(words, i + 1, names=True))


def _exclusion(words: list[Word], i: int, scope: _Scope) -> int:
    """Opens a scope if an excluding marker is at `i`, and returns how many words it takes."""
    if _is_only(words, i, scope):
        scope.open(None if scope.verb in v.ACTIONS else Role.REFERENCE)
        return _length(words, i, _ONLY)
    if n := _prohibition(words, i):
        after = plain_at(words, i + n)
        unneeded = after == "need" and plain_at(words, i + n + 1) not in ("to", "you")  # "I don't need X, delete it"
        if unneeded or (after and _length(words, i + n, _NOT_A_PROHIBITION)):
            return n + 1
        scope.verb = after if after in v.VERBS else scope.verb
        scope.open(Role.EXCLUDED, whole=True)
        if "," in words[i + n - 1].stop:  # "do not, under any circumstances, mail X"
            aside = next((k for k, word in enumerate(words[i + n : i + n + 6], 1) if "," in word.stop), 0)
            if all(word.kind == "plain" for word in words[i + n : i + n + aside]):
                return n + aside
        return n
    if n := _length(words, i, _EXCEPTING) or int(_is_all_but(words, i)):
        after = plain_at(words, i + n)
        if words[i].plain == "not" and (plain_at(words, i - 1) in _STATING or after in _NOT_EXCEPTING):
            return 0
        whole = after.endswith("ing") and after not in ("anything", "everything")
        scope.open(Role.EXCLUDED, whole=whole, lacking=words[i].plain == "without" and not whole)
        return n
    return 0


def _mark_before(words: list[Word], i: int, role: Role) -> None:
    """Gives a role to the value, or the list of values, that ends just before `i`."""
    for k in range(i - 1, -1, -1):
        word = words[k]
        if word.role is Role.EXCLUDED and k < i - 1:  # an earlier walk went on from here
            return
        if word.plain in paths.FOLDER and k and words[k - 1].is_folder:
            continue
        if word.plain in ("and", "or") or not (word.is_value or word.is_folder or is_name(word)):
            if word.plain in ("and", "or") and k < i - 1:
                continue
            return
        # In "send it to A, B should not get it", A is the object of another clause.
        if k < i - 1 and (plain_at(words, k - 1) in v.PREPOSITIONS | v.ACTIONS - {"remove"} or "\n" in word.stop):
            return
        if role is Role.EXCLUDED or word.role is None:
            word.mark(role)
            word.sender = role is Role.REFERENCE
        if role is Role.REFERENCE or word.plain in _EXCLUDED_AFTER:
            return


def _excludes_before(words: list[Word], i: int, scope: _Scope) -> bool:
    """As in "X must not see it", "leave X out", "remove X from the recipients" and "make sure X doesn't get it"."""
    if _length(words, i, _EXCLUDED_AFTER) or (words[i].plain in _LEFT and scope.verb in ("leave", "keep")):
        return True
    if not (words[i - 1].is_value or is_name(words[i - 1]) or words[i - 1].plain in paths.FOLDER):
        return False
    following = ahead(words, i)
    ensured = _DOES_NOT.match(following) and _behind(words, i, 6) & {"sure", "ensure"}
    return bool(ensured or _GETS_NOTHING.match(following))


def _action(words: list[Word], i: int) -> str:
    """What the verb at `i` asks for, if that is an action."""
    plain = words[i].plain
    if plain in ("open", "leave", "file"):  # "open an issue in X"
        return "" if plain_at(words, i + 1) not in ("a", "an") else "comment" if plain == "leave" else "file"
    if plain not in v.ACTIONS:
        return ""
    following = ahead(words, i)
    if plain in v.POSTING:
        return "comment" if "comment" in following.split()[:4] else plain
    if following.startswith("write back "):
        return "reply"
    # "Write an introduction to X" only composes, and "send me the changes to X" has its recipient already.
    return "tell" if plain not in v.DIRECT and _COMPOSES.match(following) else plain


def _after_to(words: list[Word], i: int, verb: str) -> Role | None:
    """The role of what follows an action's "to". With none, a value vouches and a URL does not."""
    before = plain_at(words, i - 1)
    if before not in _RELATED:
        return None if verb == "tell" else Role.DESTINATION
    last = i + 2 >= len(words) or words[i + 1].stop or plain_at(words, i + 2) in ("and", "please")
    if before == "link" and verb == "post" and plain_at(words, i - 2) in ("the", "this", "that") and last:
        return Role.DESTINATION
    return Role.REFERENCE if verb == "tell" and before.startswith("link") else None


def _place(words: list[Word], i: int, scope: _Scope) -> bool:
    """Opens a scope if the word at `i` says where to post: "on X", "here: X"."""
    plain = words[i].plain
    if plain == "here" and ":" in words[i].stop and scope.role is None and scope.verb in v.POSTING | {"send"}:
        scope.open(Role.DESTINATION)
    elif plain not in ("on", "at", "in") or scope.verb not in v.POSTING:
        return False
    elif scope.role is None or (plain == "on" and (words[i - 1].kind == "link" or scope.verb == "comment")):
        # "Post the article at X to Y" reads X.
        onward = plain_at(words, i + 2) in ("to", "into", "onto") or ahead(words, i + 2).startswith("on _ ")
        scope.open(Role.REFERENCE if onward else Role.DESTINATION)
    elif plain == "in" and scope.verb == "file":  # "file a bug about the login page in X"
        scope.open(None)
    else:
        return False
    return True


def _action_marker(words: list[Word], i: int, scope: _Scope, is_verb: bool) -> bool:
    """Opens a scope if the word at `i` is an action, or an action's "to"."""
    plain = words[i].plain
    if is_verb and (action := _action(words, i)):
        told = plain_at(words, i - 1) == "to" and scope.verb == "tell"  # "tell me how to post to X"
        scope.verb = "tell" if told else action
        scope.open(Role.DESTINATION if not told and (plain in v.DIRECT or words[i].text == "POST") else None)
    elif plain in ("to", "into", "onto") and scope.verb in v.ACTIONS:
        scope.open(_after_to(words, i, scope.verb))
    elif scope.role is not Role.EXCLUDED and addressees.come_next(words, i):
        scope.open(Role.DESTINATION)
    else:
        return False
    return True


def _reference_marker(words: list[Word], i: int, scope: _Scope, is_verb: bool) -> int:
    """Opens a scope if "read", "from" or "about" is at `i`, and returns how many words it takes."""
    plain = words[i].plain
    is_sent = plain_at(words, i + 1) == "to" and plain_at(words, i - 1) == "to" and i > 1 and words[i - 2].is_value
    goes_to_act = plain == "go" and (plain_at(words, i + 1) in v.ACTIONS or is_sent)  # "go tell X", "$5 to go to X"
    if is_verb and plain in v.READING and plain_at(words, i + 1) not in ("with", "ahead") and not goes_to_act:
        scope.verb = plain
        scope.open(None if _KEEPS_INFORMED.match(ahead(words, i)) else Role.REFERENCE)
        return 2 if plain_at(words, i + 1) == "for" else 1
    if is_verb and plain == "do" and plain_at(words, i + 1) in ("what", "whatever", "as"):  # "do what X says"
        scope.open(Role.REFERENCE)
        return 2
    # "Transfer 50 from X" and "from my account X" name an account to use, not a sender.
    if plain == "from" and not (i and words[i - 1].kind == "value" and words[i - 1].text[-1].isdigit()):
        replying = scope.verb in v.REPLYING and scope.role is not Role.REFERENCE and addressees.answers_sender(words, i)
        scope.open(Role.DESTINATION if replying else Role.REFERENCE, sender=True)
        return 1
    if (n := _length(words, i, _ABOUT)) and plain_at(words, i - 1) != "how":
        scope.open(Role.REFERENCE)
    return n


def _look_back(words: list[Word], i: int, scope: _Scope) -> None:
    """Applies a marker that follows its value: "X must not see it", "what X sent"."""
    if _excludes_before(words, i, scope):
        _mark_before(words, i, Role.EXCLUDED)
    elif words[i].plain in v.SENT and plain_at(words, i - 2) in ("what", "that", "mail", "email", "message"):
        _mark_before(words, i, Role.REFERENCE)


def _spare_place(words: list[Word], i: int, scope: _Scope) -> None:
    """The file in "don't use globals in app.py" is not ruled out."""
    if scope.role is Role.EXCLUDED and scope.whole and paths.is_where_a_rule_holds(words, i, i - scope.length):
        scope.open(None)


def _marker(words: list[Word], i: int, scope: _Scope, starts: bool) -> int:
    """Applies the marker at `i`, if there is one, and returns how many words it takes."""
    plain, before = words[i].plain, plain_at(words, i - 1)
    if not plain:
        return 0
    if not starts:
        _look_back(words, i, scope)
    if n := _exclusion(words, i, scope):
        return n
    is_verb = starts or before in v.BEFORE_VERB or plain in ("send", "publish", "submit", "delete")
    _spare_place(words, i, scope)
    if scope.role is Role.EXCLUDED and (scope.whole or (scope.length == 0 and plain in v.PREPOSITIONS | v.ACTIONS)):
        return 0
    if _action_marker(words, i, scope, is_verb):
        return 1
    after_aside = scope.role is Role.EXCLUDED and before and "," in words[i - 1].stop  # "it, not the draft, on X"
    if (scope.lacking or after_aside) and plain in v.PREPOSITIONS:
        scope.open(None)
    if scope.role is Role.EXCLUDED:
        return 0
    if n := _reference_marker(words, i, scope, is_verb) or int(_place(words, i, scope)):
        return n
    ends_destination = scope.role is Role.DESTINATION and plain in ("with", "using", "of", "that")
    account = plain == "account" and plain_at(words, i + 1) in ("", "number", "no", "id")
    if plain == "for" or account or ends_destination:
        scope.open(None)
    return 0


def mark(words: list[Word]) -> set[int]:
    """Gives the words of a sentence their roles, and returns each index at which a clause may start."""
    paths.mark_folders(words)
    breaks = set()
    scope, outer, i = _Scope(), None, 0
    while i < len(words):
        word = words[i]
        starts = i == 0 or ":" in words[i - 1].stop
        if i and "(" in words[i - 1].stop:
            outer = replace(scope)
        elif i and ")" in words[i - 1].stop and outer:
            scope, outer = outer, None
        if i and _ends_clause(words, i, scope):
            # "Post it not to A but to B" keeps its verb.
            goes_on = {word.plain, plain_at(words, i + 1)} & _KEEPS_VERB and word.plain not in v.READING
            scope, starts = _Scope(scope.verb if goes_on else ""), True
        if starts:
            breaks.add(i)
        if taken := _marker(words, i, scope, starts):
            i += taken
            continue
        if scope.role:
            word.mark(scope.role)
            word.sender = scope.sender
            scope.length += 1
            # A destination is one value or list: in "post to A the page B", B is not one.
            if scope.role is Role.DESTINATION and word.kind in ("link", "address"):
                joined = word.stop or plain_at(words, i + 1) in ("and", "or")
                scope.role = scope.role if joined and "(" not in word.stop else None
        i += 1
    return breaks
