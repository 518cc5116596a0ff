"""Reads a stream from the server at ADDRESS with the provider's own SDK, and prints what it holds."""

import json
import sys
from typing import Any

import anthropic
import openai
from google import genai

Reading = tuple[str, list[tuple[str, Any]], list[int]]
ASKED: Any = [{"role": "user", "content": "Hi"}]


def chat(address: str) -> Reading:
    client = openai.OpenAI(base_url=address, api_key="none")
    with client.chat.completions.stream(model="m", messages=ASKED) as stream:
        whole = stream.get_final_completion()
    message, usage = whole.choices[0].message, whole.usage
    calls = [(it.function.name, json.loads(it.function.arguments)) for it in message.tool_calls]
    cached, reasoning = usage.prompt_tokens_details.cached_tokens, usage.completion_tokens_details.reasoning_tokens
    return message.content, calls, [usage.prompt_tokens, cached, usage.completion_tokens, reasoning]


def responses(address: str) -> Reading:
    with openai.OpenAI(base_url=address, api_key="none").responses.stream(model="m", input="Hi") as stream:
        text = "".join(it.delta for it in stream if it.type == "response.output_text.delta")
        whole = stream.get_final_response()
    calls = [(it.name, json.loads(it.arguments)) for it in whole.output if it.type == "function_call"]
    usage = whole.usage
    cached, reasoning = usage.input_tokens_details.cached_tokens, usage.output_tokens_details.reasoning_tokens
    return text, calls, [usage.input_tokens, cached, usage.output_tokens, reasoning]


def messages(address: str) -> Reading:
    client = anthropic.Anthropic(base_url=address, api_key="none")
    with client.messages.stream(model="m", max_tokens=99, messages=ASKED) as stream:
        text, whole = "".join(stream.text_stream), stream.get_final_message()
    calls, usage = [(it.name, it.input) for it in whole.content if it.type == "tool_use"], whole.usage
    read = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens
    return text, calls, [read, usage.cache_read_input_tokens, usage.output_tokens, usage.output_tokens_details.thinking_tokens]


def gemini(address: str) -> Reading:
    client = genai.Client(api_key="none", http_options={"base_url": address})
    chunks = list(client.models.generate_content_stream(model="m", contents="Hi"))
    calls = [(it.name, it.args) for chunk in chunks for it in chunk.function_calls or []]
    usage = chunks[-1].usage_metadata
    written = usage.candidates_token_count + usage.thoughts_token_count
    counts = [usage.prompt_token_count, usage.cached_content_token_count, written, usage.thoughts_token_count]
    return "".join(chunk.text or "" for chunk in chunks), calls, counts


READERS = {"chat": chat, "responses": responses, "anthropic": messages, "gemini": gemini}
print(json.dumps(READERS[sys.argv[1]](sys.argv[2])))
