from contextlib import closing

import pytest

from sayso import Broker, Guard
from sayso.broker import ledger
from sayso.broker.store import Store, tables
from sayso.broker.store.long_steps import YieldingTransaction
from sayso.integrations.gateway import confirmations, conversations
from tests.integrations.gateway.rig import POLICY, text, until

FULL, NORMAL = 2, 1


@pytest.mark.anyio
@pytest.mark.parametrize(("token", "for_a_read"), [(None, NORMAL), ("0123456789abcdef", FULL)])
async def test_only_a_read_in_a_conversation_that_ends_with_its_process_skips_the_disk(
    rig, monkeypatch, token, for_a_read
):
    levels, begin = [], YieldingTransaction.begin

    def noting(transaction, *, write):
        levels.append(transaction.execute("PRAGMA synchronous").fetchall()[0][0])
        begin(transaction, write=write)

    with Broker(Guard(POLICY), store=rig.store) as broker:
        chat = conversations.begin(broker, [], token=token)
        monkeypatch.setattr(YieldingTransaction, "begin", noting)
        await chat.arun("look", {}, lambda: "Seen")
        await chat.arun("mail", {"to": "ana@corp.example"}, lambda to: "Sent")
    assert levels == [for_a_read, for_a_read, FULL, FULL]


@pytest.mark.anyio
@pytest.mark.parametrize("then", ["dies", "lives on", "is closed"])
async def test_a_mail_is_in_doubt_until_the_gateway_has_outlived_its_answer(rig, monkeypatch, then):
    def has_no_doubt():
        with closing(Store(rig.store)) as store, store.transaction(write=False) as transaction:
            return not transaction.rows(tables.doubts.select())

    server, mail = rig.plain(), {"to": "ana@corp.example"}
    monkeypatch.setattr(confirmations, "_WAITS", 1 if then == "lives on" else 10**6)
    async with rig.client(server.entry) as client:
        assert [(await client.call_tool("mail", mail)).is_error for _ in range(2)] == [False, False]
        if then == "lives on":
            await until(has_no_doubt)
        if then != "is closed":
            monkeypatch.setattr(ledger, "_RUN", "a later process")
    monkeypatch.setattr(ledger, "_RUN", "a later process")
    async with rig.client(server.entry) as client:
        assert ("Rule: duplicate" in text(await client.call_tool("mail", mail))) == (then == "dies")
