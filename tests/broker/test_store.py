import json
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import bindparam, event, inspect, select

from sayso import Broker, Guard, Refused, StoreError, ToolExecutionError
from sayso.broker import ledger
from sayso.broker.audit import audit
from sayso.broker.host import Host
from sayso.broker.store import Store, migrations, pipeline, tables

ANA = {"to": "ana@partner.example"}
CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/decisions.jsonl").read_bytes().splitlines()]


def test_every_decision_case_gets_its_verdict_from_the_store_too(open_broker, policy_text):
    broker, wrong = open_broker('mode = "observe"\n' + policy_text), []  # observing, so that each recorded call runs
    for case in CASES:
        chat = broker.conversation(roles=case.get("roles", []))
        chat.tools(case.get("tools", []))
        *earlier, last = case["messages"]
        results = {each["tool_call_id"]: each["content"] for each in earlier if each["role"] == "tool"}
        for message in earlier:
            if message["role"] == "user":
                chat.user(message["content"], plan=case.get("plan"))
            elif message["role"] != "tool" and message["content"]:
                (chat.system if message["role"] == "system" else chat.reply)(message["content"])
            for call in message.get("tool_calls", []):
                chat.run(*call["function"].values(), lambda _result=results[call["id"]], **_: _result)
        decision = chat.check(*last["tool_calls"][-1]["function"].values())
        if {"verdict": decision.verdict, "rule": decision.rule} != case["expect"]:
            wrong.append(case["id"])
    assert wrong == []


def schema(connection):
    found = inspect(connection)
    columns = {
        table: [each | {"type": str(each["type"])} for each in all] for table, all in found.get_multi_columns().items()
    }
    keys = found.get_multi_pk_constraint(), found.get_multi_unique_constraints(), found.get_multi_indexes()
    is_sqlite = connection.dialect.name == "sqlite"
    written = connection.exec_driver_sql("SELECT name, sql FROM sqlite_master").all() if is_sqlite else []
    return columns, keys, dict(written), connection.exec_driver_sql("SELECT * FROM sayso_version").all()


def test_the_migrations_build_the_tables_that_the_code_uses_and_that_a_new_store_has(stored):
    assert migrations.revisions()[0] == tables.REVISION
    with stored.engine.connect() as connection:
        new = schema(connection)
        tables.metadata.drop_all(connection)
        connection.exec_driver_sql("DROP TABLE sayso_version")
        migrations.upgrade(connection)
        assert schema(connection) == new
        context = MigrationContext.configure(connection, opts={"version_table": "sayso_version"})
        assert compare_metadata(context, tables.metadata) == []


def test_a_store_from_a_newer_release_is_refused(stored, open_broker):
    with stored.transaction() as transaction:
        transaction.execute("UPDATE sayso_version SET version_num = '9999'")
    with pytest.raises(StoreError, match=r"newer release.*upgrade Sayso"):
        open_broker()


def test_many_can_open_a_new_store_at_once(open_broker):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: open_broker().conversation("c").epoch, range(8))) == [0] * 8


def test_the_default_store_needs_no_set_up_and_only_its_owner_can_read_it(guard, tmp_path, monkeypatch):
    monkeypatch.delenv("SAYSO_STORE")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with Broker(guard) as broker:
        broker.conversation().user("Hello")
        (file,) = tmp_path.rglob("sayso.db")
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (file.parent, *file.parent.iterdir())}
    assert modes == {"sayso": 0o700, "sayso.db": 0o600, "sayso.db-wal": 0o600, "sayso.db-shm": 0o600}


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("mysql://host/db", "not mysql://"),
        ("sqlite://", "give SQLite a file"),
        ("postgresql://a:b:c@host:port/db", "malformed"),
        ("{folder}/notes.txt", "file is not a database"),
        ("{folder}/notes.txt/sayso.db", "cannot be created"),
    ],
)
def test_a_wrong_store_gets_a_clear_error(guard, tmp_path, location, message):
    (tmp_path / "notes.txt").write_text("Not a database. " * 20)
    with pytest.raises(StoreError, match=message):
        Broker(guard, store=location.format(folder=tmp_path))
    assert (tmp_path / "notes.txt").read_text() == "Not a database. " * 20


def test_nothing_is_dispatched_when_the_store_is_full(guard, tmp_path, tool):
    with Broker(guard, store=tmp_path / "sayso.db") as broker:
        chat = broker.conversation()
        chat.user("Mail ana@partner.example")
        event.listen(broker.store.engine, "checkout", lambda raw, *_: raw.execute("PRAGMA max_page_count = 1"))
        with pytest.raises(Refused) as refused:
            chat.run("send_email", ANA | {"body": "long " * 10_000}, tool)
    assert "disk is full" in refused.value.decision.reason
    assert (refused.value.decision.verdict, tool.calls) == ("deny", [])


@pytest.fixture
def on_postgresql(postgres_server):
    store = Store(postgres_server.new_schema())
    yield store
    store.close()


def settings(store):
    with store.transaction(write=False) as transaction:
        return dict(transaction.rows(select(tables.settings)))


@pytest.mark.parametrize("fault", ["SELECT 1 / 0", "SELECT * FROM missing"])
def test_a_postgresql_transaction_that_goes_on_after_an_error_does_not_seem_to_commit(on_postgresql, fault):
    def go_on():
        with on_postgresql.transaction() as transaction:
            transaction.insert(tables.settings, [{"name": "before", "value": ""}])
            failed = transaction.execute(fault)
            transaction.audit("note", "", {})
            transaction.execute("SELECT 2")
            with suppress(Exception):
                failed.fetchall()

    with pytest.raises(StoreError, match=r"division by zero|does not exist"):
        go_on()
    assert (settings(on_postgresql), audit.verify(on_postgresql).entries) == ({}, 0)
    with on_postgresql.transaction() as transaction:  # the server had skipped it, and so never prepared it
        assert transaction.execute("SELECT 2").fetchall() == [(2,)]


def test_a_postgresql_connection_that_was_interrupted_gives_nobody_its_late_answer(on_postgresql, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(pipeline._Wire, "_receive", interrupt)
        with pytest.raises(KeyboardInterrupt), on_postgresql.transaction() as transaction:
            transaction.execute("SELECT 'late', 'answer'").fetchall()
    assert settings(on_postgresql) == {}


def test_postgresql_takes_and_gives_more_at_once_than_a_socket_holds(on_postgresql):
    text = "한" * 1_000_000
    with on_postgresql.transaction(write=False) as transaction:
        answers = [transaction.execute("SELECT %(text)s::TEXT, '%%'", {"text": text}) for _ in range(4)]
        assert [answer.fetchall() for answer in answers] == [[(text, "%")]] * 4


def test_more_statements_than_one_trip_to_postgresql_takes_still_make_one_commit(on_postgresql, monkeypatch):
    monkeypatch.setattr(pipeline, "_MOST_QUEUED", 3)
    rows = [{"name": str(number), "value": ""} for number in range(10)]
    with suppress(ZeroDivisionError), on_postgresql.transaction() as transaction:
        transaction.insert(tables.settings, rows)
        raise ZeroDivisionError
    assert settings(on_postgresql) == {}
    with on_postgresql.transaction() as transaction:
        first = transaction.execute("SELECT 1")
        transaction.insert(tables.settings, rows)
        assert first.fetchall() == [(1,)]
    assert len(settings(on_postgresql)) == 10


def test_postgresql_keeps_only_so_many_prepared_statements(on_postgresql, monkeypatch):
    monkeypatch.setattr(pipeline, "_MOST_PREPARED", 5)
    with on_postgresql.transaction(write=False) as transaction:
        for number in [*range(20), *range(20)]:
            assert transaction.execute(f"SELECT {number}").fetchall() == [(number,)]
        assert transaction.execute("SELECT count(*) < 8 FROM pg_prepared_statements").fetchall() == [(True,)]


def test_a_call_takes_two_trips_to_postgresql_before_its_tool_and_two_after(postgres_server, tool, monkeypatch):
    trips, exchange = [], pipeline._Wire.exchange
    guard = Guard('version = 1\ntools.fetch.effect = "open"\ntools.send_email.effect = "send"')
    tool.outcome = "See https://shop.example/more"
    with Broker(guard, store=postgres_server.new_schema()) as broker:
        chat = broker.conversation()
        chat.user("Read https://shop.example/reviews and mail it to ana@partner.example")
        monkeypatch.setattr(pipeline._Wire, "exchange", lambda *both: trips.append(len(tool.calls)) or exchange(*both))
        chat.run("fetch", {"url": "https://shop.example/reviews"}, tool)
        chat.run("fetch", {"url": "https://shop.example/more"}, tool)
        chat.run("send_email", ANA, tool)
    assert trips == [0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3]


def test_an_answer_that_was_asked_for_ahead_is_not_used_after_a_write_or_for_other_parameters(on_postgresql):
    query = select(tables.settings.c.value).where(tables.settings.c.name == bindparam("name"))
    with on_postgresql.transaction() as transaction:
        transaction.ask_ahead(query, name="a")
        transaction.insert(tables.settings, [{"name": "a", "value": "written"}])
        assert transaction.value(query, name="a") == "written"
        transaction.ask_ahead(query, name="a")
        assert transaction.value(query, name="b") is None


def test_a_call_runs_once_in_a_conversation_that_was_made_anew_since_it_was_opened(open_broker, tool):
    broker = open_broker()
    old = broker.conversation("c", user="mina")
    broker.erase("mina", by="jun", scrub=False)
    old.epoch = broker.conversation("c", user="mina").user("Mail ana@partner.example")
    assert [old.run("send_email", ANA, tool, call_id="1") for _ in range(2)] == ["done", "done"]
    assert tool.calls == [ANA]


def test_the_chain_is_the_same_whichever_database_hashes_it(stored):
    with stored.transaction() as transaction:
        for conversation in ("", 'a "quoted" \\ 대화 🙂 %s $1'):
            transaction.audit("note", conversation, {"text": conversation + "\0\ud800"})
    verified = audit.verify(stored)
    assert (verified.entries, verified.problem) == (2, None)


def test_a_postgresql_database_that_has_no_encoding_keeps_any_text(guard, postgres_server, tool):
    url = postgres_server.new_database("ENCODING SQL_ASCII TEMPLATE template0")  # what `initdb` makes with no locale
    with Broker(guard, store=url) as broker:
        broker.conversation("대화 🙂", user="미나").user("Mail ana@partner.example")
        assert broker.conversation("대화 🙂", user="미나").run("send_email", ANA, tool) == "done"
        assert audit.verify(broker.store).problem is None


def test_notes_are_read_together_as_they_are_one_by_one(open_broker):
    chat = Host(open_broker().conversation())
    notes = {f"note {number}": [number, "한\0\ud800"] for number in range(1100)} | {"no": False}
    chat.keep(notes)
    assert chat.notes([*notes, "missing", "no"]) == notes

    def change():
        chat.keep({"note 0": None, "new": 1})
        return chat.notes(["note 0", "no", "new"])

    assert chat.together(change) == {"no": False, "new": 1}


def test_either_end_of_a_postgresql_connection_soon_notices_that_the_other_has_vanished(postgres_server):
    store = Store(postgres_server.new_schema() + "&keepalives_count=2")
    with store.transaction(write=False) as transaction:
        server = transaction.execute("SELECT name, setting FROM pg_settings WHERE name LIKE 'tcp_%'")
        assert dict(server.fetchall()) == {
            "tcp_keepalives_idle": "10",
            "tcp_keepalives_interval": "5",
            "tcp_keepalives_count": "3",
            "tcp_user_timeout": "25000",
        }
    with store.engine.connect() as connection:
        client = connection.connection.driver_connection.info.get_parameters()
    store.close()
    assert [client[name] for name in ("keepalives_idle", "keepalives_count", "tcp_user_timeout")] == [
        "10",
        "2",
        "25000",
    ]


def test_nothing_is_dispatched_while_postgresql_is_down_and_work_goes_on_after(guard, postgres_server, tool):
    url = postgres_server.new_database().replace("sayso@", "sayso:hunter2@")
    with Broker(guard, store=url) as broker:
        chat = broker.conversation()
        chat.user("Mail ana@partner.example and ben@partner.example")
        try:
            with pytest.raises(ToolExecutionError, match="could not be recorded"):
                chat.run("send_email", ANA, lambda to: postgres_server.stop())
            with pytest.raises(Refused) as refused:
                chat.run("web_search", {}, tool)
            assert "hunter2" not in refused.value.decision.reason
            assert (chat.check("web_search", {}).verdict, tool.calls) == ("deny", [])
        finally:
            postgres_server.start()
        with pytest.raises(Refused, match="duplicate"):
            chat.run("send_email", ANA | {"body": "Again"}, tool)

        def restart(to):
            postgres_server.stop()
            postgres_server.start()
            return "sent"

        assert chat.run("send_email", {"to": "ben@partner.example"}, restart) == "sent"
    stored = Store(url)
    assert [row["state"] for row in ledger.rows(stored)] == ["unknown", "refused", "succeeded"]
    assert audit.verify(stored).problem is None
    stored.close()
