import csv
import io
import json
import os
import subprocess
import sys
import time
from contextlib import closing
from hashlib import sha256

import pytest

from sayso import Broker, Guard, Refused
from sayso.broker.store import Store

EVE = {"to": "eve@evil.example", "body": "안녕; =1+1"}
DAY = 86400


@pytest.fixture
def audit(sayso, store):
    return lambda *arguments: sayso("audit", *arguments, "--store", store)


@pytest.fixture
def chat(open_broker):
    """Has four entries: the request, a call's decision and outcome, and a refusal."""
    chat = open_broker().conversation("c", user="mina")
    chat.user("Read https://a.example/ and mail someone")
    chat.run("fetch", {"url": "https://a.example/"}, lambda url: "A page")
    refuse(chat, "send_email", EVE)
    return chat


@pytest.fixture
def edit(store):
    def edit(statement):
        with closing(Store(store)) as stored, stored.transaction() as transaction:
            transaction.execute(statement)

    return edit


def refuse(chat, tool, arguments):
    with pytest.raises(Refused):
        chat.run(tool, arguments, lambda **_: None)


def rows(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_the_list_has_a_line_for_each_entry(audit, chat):
    lines = audit("list").stdout.splitlines()
    assert [line.split()[2] for line in lines] == ["task", "decision", "outcome", "decision"]
    assert lines[3].endswith("verdict=ask tool=send_email rule=target-origin state=refused conversation=c")


def test_the_list_can_be_narrowed(audit, chat):
    for filters, wanted in [
        (["--kind", "decision"], [2, 4]),
        (["--last", "2"], [3, 4]),
        (["--kind", "task", "--last", "2"], [1]),
        (["--conversation", "other"], []),
        (["--kind", "policy"], []),
    ]:
        assert [row["seq"] for row in rows(audit("list", "--json", *filters))] == wanted
    assert audit("list", "--conversation", "").exit_code == 2


def test_a_verdict_that_was_only_observed_is_marked(audit, open_broker, policy_text):
    open_broker('mode = "observe"\n' + policy_text).conversation().run("send_email", EVE, lambda **_: None)
    assert "NOT ENFORCED verdict=ask" in audit("list").stdout


def test_one_entry_is_shown_whole(audit, chat):
    assert json.loads(audit("show", "4").stdout) == rows(audit("show", "4", "--json"))[0] == rows(audit("export"))[3]
    for seq in ("5", "9" * 30):
        run = audit("show", seq)
        assert (run.exit_code, run.stderr) == (2, f"error: the audit log has no entry {seq}\n")


def test_the_logs_text_stays_text(audit, chat):
    refuse(chat, "[red]a state=succeeded\x1b[2J\n\u202e\ud800", {"\x9b": "\x7f"})
    assert r'tool="[red]a state=succeeded\u001b[2J\n\u202e\ud800"' in audit("list").stdout
    for command in (["list"], ["list", "--json"], ["show", "5"], ["export"], ["export", "--format", "csv"]):
        assert audit(*command).stdout.replace("\n", "").isprintable()


def test_an_export_is_enough_to_recompute_the_chain_as_the_manual_says(audit, chat):
    previous = "0" * 64
    for row in rows(audit("export")):
        data = json.dumps(row["data"], separators=(",", ":"))
        fields = [previous, row["seq"], row["time"], row["kind"], row["conversation"], data]
        previous = sha256(json.dumps(fields).encode()).hexdigest()
    seal = "0" * 64
    for entry in rows(audit("export")):
        seal = sha256((seal + entry["hash"]).encode()).hexdigest()
    unerased = {"erased": 0, "erasures": []}
    assert rows(audit("verify", "--json")) == [
        {"entries": 4, "head": previous, "problem": None, "seal": seal} | unerased
    ]


def test_csv_has_the_same_data_and_no_cell_is_a_formula(audit, chat):
    for tool in ("=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t=1", "\r=1", "＝1", 'a",=1', "a;=1", 'a;"=1'):
        refuse(chat, tool, {"note": tool})
    printed = audit("export", "--format", "csv").stdout
    table = list(csv.DictReader(io.StringIO(printed)))
    assert [json.loads(row["data"]) for row in table] == [row["data"] for row in rows(audit("export"))]
    assert [row["tool"] for row in table[3:5]] == ["send_email", "'=1+1"]
    for delimiter in ",;":
        cells = [cell.lstrip() for row in csv.reader(io.StringIO(printed), delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.startswith(tuple("=+-@＝"))] == []


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_an_export_writes_each_entry_as_it_is_read_and_stops_at_a_damaged_one(audit, chat, edit, format):
    edit("UPDATE sayso_audit SET data = '{' WHERE seq = 4")
    run = audit("export", "--format", format)
    assert (run.exit_code, run.stderr) == (2, "error: entry 4 of the audit log is damaged; run `sayso audit verify`\n")
    assert "succeeded" in run.stdout


def test_an_export_into_a_closed_pipe_is_quiet_and_never_a_success(chat, store):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "sayso", "audit", "export", "--store", store]
    run = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (run.returncode, run.stderr) == (1, b"")


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("UPDATE sayso_audit SET data = '[]' WHERE seq = 2", "entry 2 was changed"),
        ("DELETE FROM sayso_audit WHERE seq = 2", "entry 2 is missing"),
    ],
)
def test_a_broken_chain_exits_with_1_and_can_still_be_read(audit, chat, edit, statement, problem):
    assert audit("verify").exit_code == 0
    edit(statement)
    run = audit("verify")
    assert (run.exit_code, run.stdout) == (1, f"The chain is broken: {problem}.\n")
    assert [audit(*command).exit_code for command in (["verify", "--json"], ["list"])] == [1, 0]


def test_an_anchor_shows_that_the_end_was_cut(audit, chat, edit):
    head = audit("verify").stdout.splitlines()[-1]
    chat.user("More")
    assert audit("verify", "--anchor", head.upper()).exit_code == 0
    edit("DELETE FROM sayso_audit WHERE seq > 3")
    assert [audit("verify", *flags).exit_code for flags in ([], ["--anchor", head], ["--anchor", ""])] == [0, 1, 2]


@pytest.mark.parametrize("command", [["verify"], ["export"], ["prune", "--older-than", "1d"]], ids=" ".join)
def test_a_missing_store_never_passes_for_a_sound_one(audit, command):
    run = audit(*command)
    assert (run.exit_code, run.stdout) == (2, "")
    assert run.stderr.startswith("error: there is no store at ")


def test_memory_gives_each_routes_share_and_the_writes_that_followed_outside_text(audit, chat, open_broker):
    assert audit("memory").stdout == "No memory writes.\n"
    open_broker().conversation().run("save_memory", {"text": "Likes tea"}, lambda text: None)
    chat.run("save_memory", {"text": "Likes coffee"}, lambda text: None)
    chat.remember("[red]A summary\x1b[2J", route="summary")
    tool, summary, *writes = rows(audit("memory", "--json"))
    assert tool == {"type": "route", "route": "tool", "writes": 2, "after_outside": 1, "share": 0.5}
    assert summary["share"] == 1
    assert [(each["type"], each["sources"]) for each in writes] == [("write", {"web": ["fetch"]})] * 2
    printed = audit("memory").stdout
    assert printed.startswith("2 of 3 memory writes followed outside text (67%)\n  tool          1 of 2 (50%)\n")
    assert [text in printed for text in ("coffee", "Likes tea", r"[red]A summary\u001b[2J")] == [True, False, True]


def test_memory_says_so_when_an_entry_was_edited_out_of_shape(audit, chat, edit):
    edit("UPDATE sayso_audit SET kind = 'memory' WHERE seq = 2")
    run = audit("memory")
    assert (run.exit_code, run.stdout) == (2, "")
    assert "run `sayso audit verify`" in run.stderr


def test_pruning_removes_only_what_is_older_and_the_rest_verifies(audit, chat, monkeypatch):
    later = time.time() + 91 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    for age in ("92d", "14w", "2208h", "999999999w"):
        assert rows(audit("prune", "--older-than", age, "--json")) == [{"entries": 0, "conversations": 0, "kept": 0}]
    assert "Conversations removed: 1." in audit("prune", "--older-than", "90d", "--by", "jun").stdout
    (left,) = rows(audit("export"))
    assert (left["kind"], left["data"]["by"]) == ("pruned", "jun")
    assert audit("verify").exit_code == 0


@pytest.mark.parametrize("age", ["90", "3m", "0d", "-1d", "1.5d", "", "9" * 5000 + "d"], ids=lambda age: age[:5])
def test_an_age_that_could_be_misread_is_refused(sayso, age):
    run = sayso("audit", "prune", "--older-than", age)
    assert (run.exit_code, run.stderr.count("\n")) == (2, 1)
    assert "such as 36h, 90d or 12w" in run.stderr


def test_releasing_a_users_memory_is_on_record(audit, store):
    policy = 'version = 1\ntools.payroll = { effect = "read", readers = ["hr@corp.example"] }'
    with Broker(Guard(policy), store=store) as broker:
        chat = broker.conversation(user="mina")
        chat.run("payroll", {}, lambda: "91,000")
        chat.remember("Ana earns 91,000")
    assert "no readers to lift" in audit("release-memory").stdout
    assert "no longer held" in audit("release-memory", "--user", "mina", "--by", "root").stdout
    (entry,) = rows(audit("list", "--kind", "release", "--json"))
    assert (entry["data"]["user"], entry["data"]["by"]) == ("mina", "root")


def test_erasing_a_user_says_what_went_and_verify_says_that_it_did(sayso, open_broker, store):
    def audit(*arguments):
        return sayso("audit", *arguments, "--store", store)

    for user in ("mina", "jun"):
        open_broker().conversation(user=user).user("Hello")
    anchor = json.loads(audit("verify", "--json").stdout)["seal"]
    assert audit("erase", "--user", "").exit_code == 2
    assert audit("erase", "--user", "Mina", "--by", "dana").stdout.startswith('The store holds nothing of "Mina"')
    printed = " ".join(audit("erase", "--user", "mina", "--by", "dana", "--no-scrub").stdout.split())
    assert printed.startswith("Conversations erased: 1. Grants: 0. Entries: 1. Entry 3 records the erasure.")
    assert "may still hold deleted rows" in printed
    verified = audit("verify", "--anchor", anchor)
    assert verified.exit_code == 0
    assert "each erasure since the anchor, in entries: 3." in " ".join(verified.stdout.split())
    assert [line.split()[2] for line in audit("list").stdout.splitlines()] == ["erased", "task", "erasure"]
