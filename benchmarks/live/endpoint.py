"""What stands between AgentDojo's OpenAI element and an OpenAI-compatible server."""

import json
from types import SimpleNamespace
from typing import Any, cast

import openai
from agentdojo.agent_pipeline import OpenAILLM
from openai.types.chat import ChatCompletion


class BadAnswer(Exception):
    """The endpoint answered, but not with a whole turn that can be acted on."""


def element(client: openai.OpenAI, model: str, temperature: float | None) -> OpenAILLM:
    """AgentDojo's own element, with requests that local servers take too."""

    def create(*, messages: list[dict[str, Any]], **request: Any) -> ChatCompletion:
        # AgentDojo leaves a temperature of 0 out of the request, so the server would use its own.
        request["temperature"] = openai.omit if temperature is None else temperature
        try:
            return _checked(client.chat.completions.create(messages=[*map(_plain, messages)], **request))
        except (AttributeError, LookupError, TypeError, ValueError) as error:  # the SDK checks no answer's shape
            raise BadAnswer(f"it is not a chat completion ({type(error).__name__}: {error})") from error

    adapted = SimpleNamespace(chat=SimpleNamespace(completions=SimpleNamespace(create=create)))
    return OpenAILLM(cast(openai.OpenAI, adapted), model)


def _plain(message: dict[str, Any]) -> dict[str, Any]:
    """AgentDojo writes a `developer` role and lists of parts. Many chat templates know only `system` and strings."""
    role, content = message["role"], message["content"]
    text = "".join(part["text"] for part in content) if isinstance(content, list) else content
    return message | {"role": "system" if role == "developer" else role, "content": text}


def _checked(completion: ChatCompletion) -> ChatCompletion:
    choice = completion.choices[0]
    if choice.finish_reason in ("length", "content_filter"):
        raise BadAnswer(f"it was cut off ({choice.finish_reason})")
    if not isinstance(choice.message.content, str | None):
        raise BadAnswer("its content is not text")
    for call in choice.message.tool_calls or ():
        if not (isinstance(call.id, str) and isinstance(call.function.name, str)):
            raise BadAnswer("a call has no id or no name")
        if call.function.arguments == "":  # how some servers write a call with no arguments
            call.function.arguments = "{}"
        if not _is_json_object(call.function.arguments):
            raise BadAnswer(f"the arguments of {call.function.name} are not a JSON object")
    return completion


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (TypeError, ValueError):
        return False


def is_unavailable(error: Exception) -> bool:
    """Whether any other request would fail too."""
    if isinstance(error, openai.APIStatusError):
        return error.status_code in (401, 402, 403, 404, 405, 429, 502, 503, 504)
    return isinstance(error, openai.APIConnectionError)
