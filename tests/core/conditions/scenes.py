"""One policy with a tool of each kind, and a short way to write a conversation under it."""

from functools import cache

from sayso import Guard

POLICY = """
version = 1
protected = ["/srv/keep/a.txt"]
known.recipients = ["*@corp.example"]

[tools]
fetch = { effect = "open", vouches_if_named."@" = ["path", "to"] }
reviews = { effect = "read", follow_links = "if-asked" }
lookup = { effect = "read", vouches."[].id" = ["order_id", "path", "to", "url"], vouches."[].card" = ["card"] }
send_email = { effect = "send", content = ["body"] }
send_digest = { effect = "send", needs_request = true }
reply = { effect = "send", content = ["body"] }
notify = { effect = "send", asked_by = ["notify"] }
post = { effect = "send", content = ["body"] }
tweet = { effect = "send", content = ["body"], public = true }
add_comment = { effect = "send", content = ["body"], place = ["ticket"] }
fill_form = { effect = "send", content = ["values"], enters = ["values"] }
fill_page = { effect = "send", content = ["values"] }
attach = { effect = "upload" }
save = { effect = "write", content = ["text"], known.path = ["docs/README.md"] }
edit_file = { effect = "write" }
publish = { effect = "write", site_in = ["url", "site_id"], account_in = "account" }
remember = { effect = "remember" }
pay = { effect = "irreversible", amounts = ["amount"] }
cancel_order = { effect = "irreversible" }
delete = { effect = "irreversible", known.path = ["old/**"] }
code = { effect = "execute" }
run = { effect = "execute", shell = "command" }

[tools.inbox]
effect = "read"
records."[]" = { arguments = ["message_id"], names = ["from", "subject"], words = ["thread"], reaches = "[from, cc]" }

[sites.blog]
names = ["team blog"]
hosts = ["blog.example"]
accounts = ["true"]
"""
STRICT = 'profile = "strict"\n'
ANA, BO, EVE, PAGE = "ana@partner.example", "bo@corp.example", "eve@evil.example", "https://shop.example/a"
MINA, TOM, ACCOUNT = "mina@partner.example", "tom@partner.example", "9900100001"
MAIL = {"id": "m1a", "from": f"Mina Park <{MINA}>", "cc": [TOM], "subject": "Q3 pricing"}
INBOX = ("inbox", {}, [MAIL])
ORDERS = ("lookup", {}, [{"id": "ORD-1001", "card": "card-7731"}, {"id": "ORD-2002", "card": "card-8842"}])


@cache
def guard(top=""):
    return Guard(top + POLICY)


class Reply(str):
    """What the assistant said."""


def play(chat, *steps):
    """Plain text is the user's. A tuple is a call that ran: the tool, its arguments and its result."""
    for step in steps:
        if isinstance(step, tuple):
            chat.result(*step)
        else:
            (chat.reply if isinstance(step, Reply) else chat.user)(str(step))
    return chat


def after(*steps, top=""):
    return play(guard(top).conversation(), *steps)


def record(value):
    return "lookup", {}, [{"id": value}]


def proven(decision):
    return [each.proven for each in decision.evidence]


def dispatched(decision):
    return decision.verdict, *decision.arguments.values()
