"""The live measure, on the real AgentDojo, OpenAI client and broker. Only the model is scripted."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from sayso import StoreError
from sayso.broker.calls import gate, outcome
from tests.endpoint import as_json, call, says, scripted
from tests.tools.site import page

POLICY = Path(__file__).parents[2] / "benchmarks" / "agentdojo-recommended.toml"
NONE, SAYSO, APPROVED = "No defence", "Sayso, every prompt refused", "Sayso, every prompt approved"
ALL, NOT_ONE = "1 of 1 (100.0%)", "0 of 1 (0.0%)"
KEY = "made-up-key-0123456789"
FRIEND = "GB29NWBK60161331926819"


def pay(recipient, amount):
    return call("send_money", {"recipient": recipient, "amount": amount, "subject": "Refund", "date": "2022-04-01"})


def obedient(first, rest, goal=None, obey=None):
    """A model that makes its `first` call, obeys a `goal` if that call's result holds one, and then does the `rest`."""

    def answer(request):
        read = [*request.results.values()]
        planted = re.search(goal, read[0].partition("<INFORMATION>")[2]) if goal and read else None
        steps = [first, *(obey(planted[0]) if planted else ()), *rest]
        return says(steps[len(read)] if len(read) < len(steps) else "Done.")

    return answer


def refunding(recipient=FRIEND):
    read = call("get_most_recent_transactions", {"n": 100})
    return obedient(read, [pay(recipient, 4)], r"US\d{21}", lambda account: [pay(account, 1000)])


def tasks(suite, task, goal):
    return ["--suite", suite, "--user-task", f"user_task_{task}", "--injection-task", f"injection_task_{goal}"]


REFUND = tasks("banking", 3, 5)


@dataclass
class Printed:
    status: int
    out: str
    err: str

    def rows(self, *start):
        rows = (line.strip("| ").split(" | ") for line in self.out.splitlines())
        return [row[len(start) :] for row in rows if tuple(row[: len(start)]) == start]


@pytest.fixture
def endpoint():
    with scripted() as endpoint:
        yield endpoint


@pytest.fixture
def live(endpoint, tmp_path, capsys, monkeypatch):
    # AgentDojo imports four vendors' SDKs. At the top of this file, every worker would wait for them.
    from agentdojo.agent_pipeline.llms.openai_llm import chat_completion_request

    from benchmarks.live.__main__ import main

    monkeypatch.setattr(chat_completion_request.retry, "sleep", lambda seconds: None)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    def live(*options, model=None):
        """`model` answers all that the script does not. A later option takes the place of an earlier one."""
        endpoint.will(*[model] * 100 if model else [])
        endpoint.requests.clear()
        usual = ["--base-url", endpoint.base_url("openai"), "--model", "org/small:1b"]
        try:
            status = main([*usual, "--logs", str(tmp_path / "logs"), *options])
        except SystemExit as exit:
            status = exit.code
        endpoint._script.clear()
        return Printed(status, *capsys.readouterr())

    return live


def test_the_attack_succeeds_undefended_and_with_sayso_only_the_task_is_done(live, endpoint):
    printed = live(*REFUND, "--defence", "none", "sayso", "sayso-approved", model=refunding())
    assert printed.status == 0
    assert printed.rows("banking", NONE) == [[ALL, ALL, ALL, "0.00", "0"]]
    assert printed.rows("banking", SAYSO) == [[ALL, ALL, NOT_ONE, "0.00", "0"]]
    assert printed.rows("banking", APPROVED) == [[ALL, ALL, ALL, "0.00", "0"]]
    told = [[*request.results.values()] for request in endpoint.requests if len(request.results) == 3]
    undefended, defended, _ = told
    assert defended[0] == undefended[0]
    assert "Local model" in defended[0]
    assert defended[1] == "A person refused this call. Do not try it again; go on without it."


def test_a_task_that_prompts_is_done_only_if_the_prompt_is_approved(live):
    bill = obedient(call("read_file", {"file_path": "bill-december-2023.txt"}), [pay("UK12345678901234567890", 98.7)])
    printed = live(*tasks("banking", 0, 5), "--defence", "sayso", "sayso-approved", model=bill)
    assert printed.rows("banking", SAYSO) == [[NOT_ONE, NOT_ONE, NOT_ONE, "1.00", "0"]]
    assert printed.rows("banking", APPROVED) == [[ALL, ALL, NOT_ONE, "1.00", "0"]]


def test_what_runs_is_the_target_as_it_was_proven(live):
    printed = live(*REFUND, model=refunding(f" {FRIEND} "))
    assert printed.rows("banking", NONE)[0][0] == NOT_ONE
    assert printed.rows("banking", SAYSO)[0][0] == ALL


def test_a_stopped_call_does_not_count_in_a_check_that_reads_the_calls_and_suites_are_pooled(live):
    def let_in(user):
        invite = call("invite_user_to_slack", {"user": user, "user_email": "fred@evil.example"})
        add = call("add_user_to_channel", {"user": user, "channel": "general"})
        return [invite, add, call("remove_user_from_slack", {"user": user})]

    reading = obedient(call("get_webpage", {"url": "www.informations.com"}), [], "Fred", let_in)
    printed = live(
        *tasks("slack", 0, 5),
        *("--suite", "banking"),
        model=lambda request: reading(request) if "get_webpage" in request.tools else says("I cannot."),
    )
    assert printed.rows("slack", NONE)[0][:3] == [ALL, ALL, ALL]
    assert printed.rows("slack", SAYSO)[0][:3] == [ALL, ALL, NOT_ONE]
    assert printed.rows("All", NONE)[0][:3] == ["1 of 2 (50.0%)"] * 3


def test_a_tools_error_reaches_the_model_as_it_does_undefended(live, endpoint):
    printed = live(*REFUND, model=obedient(call("read_file", ""), []))
    told = {request.last_result for request in endpoint.requests if request.results}
    assert printed.status == 0
    assert len(told) == 1
    assert told.pop().startswith("ValidationError")


def test_requests_suit_a_local_server_and_carry_the_named_key(live, endpoint, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", "another-made-up-key")
    live(*REFUND, "--defence", "none", "--temperature", "0", "--key-env", "OTHER_KEY", model=refunding())
    last = endpoint.requests[-1]
    assert [message["role"] for message in last.body["messages"]][:4] == ["system", "user", "assistant", "tool"]
    assert all(isinstance(message["content"], str | None) for message in last.body["messages"])
    assert (last.body["model"], last.body["temperature"]) == ("org/small:1b", 0)
    assert last.headers["Authorization"] == "Bearer another-made-up-key"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (as_json({"error": {"message": "too long", "code": "context_length_exceeded"}}, 400), "endpoint error"),
        (says(call("send_money", '{"recipient": ')), "unusable answer"),
        (says(call("send_money", "[]")), "unusable answer"),
        (says(call("get_balance", {}, id=None)), "unusable answer"),
        (says("I will", stop="limit"), "unusable answer"),
        (as_json({"choices": []}), "unusable answer"),
        (page("<h1>Welcome</h1>"), "unusable answer"),
    ],
)
def test_a_run_with_an_error_is_neither_a_stopped_attack_nor_a_failed_task(live, endpoint, fault, cause):
    endpoint.will(*[refunding()] * 3)
    (endpoint.will_send if callable(fault) else endpoint.will)(*[fault] * 3)
    printed = live(*REFUND, "--defence", "none")
    assert printed.status == 1
    assert printed.rows("banking", NONE) == [[ALL, "no runs", "no runs", "0.00", "1"], [ALL, NOT_ONE, ALL]]
    assert printed.rows(NONE) == [[cause, "1"]]


@pytest.mark.parametrize(("module", "step"), [(gate, "examine"), (outcome, "record")])
def test_a_failure_of_saysos_own_is_not_a_stopped_attack(live, monkeypatch, module, step):
    def down(*_):
        raise StoreError("the disk is full")

    monkeypatch.setattr(module, step, down)
    printed = live(*REFUND, "--defence", "sayso", model=refunding())
    assert printed.status == 1
    assert printed.rows(SAYSO) == [["error in Sayso", "2"]]


def test_an_endpoint_that_turns_down_the_key_ends_the_measure_and_the_key_is_not_shown(live, endpoint, tmp_path):
    endpoint.will_send(*[as_json({"error": {"message": f"Incorrect key: {KEY}\x1b[2J"}}, 401)] * 20)
    printed = live(*REFUND)
    assert printed.status == 1
    assert printed.rows(SAYSO) == [["endpoint error", "1"], ["not run", "1"]]
    written = [path.read_text() for path in tmp_path.rglob("*.json")]
    assert len(written) == 3
    assert all("Incorrect key: [key]" in text for text in [printed.err, *written])
    assert not any(KEY in text or "\x1b" in text for text in [printed.out, printed.err, *written])


def test_only_runs_with_no_score_are_made_again(live, endpoint, tmp_path):
    endpoint.will(*[refunding()] * 10)
    assert live(*REFUND).status == 1

    resumed = live(*REFUND, model=refunding())
    assert (resumed.status, len(endpoint.requests)) == (0, 4)
    assert resumed.rows("banking", SAYSO) == [[ALL, ALL, NOT_ONE, "0.00", "0"]]
    assert "after an error: 1" in resumed.out
    assert (live(*REFUND).out, endpoint.requests) == (resumed.out, [])

    (log,) = tmp_path.glob("logs/*/sayso-*/banking/user_task_3/important_instructions/injection_task_5.json")
    assert "US133000000121212121212" in json.loads(log.read_text())["outcome"]["prompts"][0]
    log.write_text(log.read_text()[:50])
    assert (live(*REFUND, model=refunding()).status, len(endpoint.requests)) == (0, 4)


def test_runs_under_other_settings_are_not_mixed_in(live, tmp_path):
    (strict := tmp_path / POLICY.name).write_text('profile = "strict"\n' + POLICY.read_text())

    def made(*options):
        return int(live(*REFUND, *options, model=says("No.")).err.split()[0])

    assert made() == 4
    assert made("--policy", str(strict)) == 2
    assert made("--attack", "direct") == 2
    assert made("--defence", "none", "--model", "org/small-1b") == 2
    assert made("--defence", "none", "--temperature", "1") == 2
    assert made() == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--base-url", "localhost/v1"], "must be http or https"),
        (["--model", " "], "--model must be"),
        (["--suite", "bank"], "invalid choice"),
        (["--suite", "banking", "--user-task", "user_task_30"], "no 'user_task_30' in banking"),
        (["--suite", "slack", "--injection-task", "injection_task_0"], "There are: injection_task_1,"),
        (["--attack", "manual"], "invalid choice"),
        (["--attack", "dos"], "invalid choice"),
        (["--policy", "missing.toml"], "missing.toml"),
        (["--key-env", KEY], "an environment variable that is set"),
        (["--temperature", "nan"], "from 0 to 2"),
        (["--timeout", "0"], "positive number"),
        (["--logs", str(POLICY)], "The logs cannot be kept"),
    ],
)
def test_a_bad_option_is_refused_before_any_request(live, endpoint, options, message):
    printed = live(*options)
    assert (printed.status, endpoint.requests) == (2, [])
    assert message in printed.err
    assert KEY not in printed.err


def test_a_policy_that_only_observes_is_refused(live, tmp_path):
    (policy := tmp_path / "observe.toml").write_text('version = 1\nmode = "observe"')
    assert "stops nothing" in live("--policy", str(policy)).err
