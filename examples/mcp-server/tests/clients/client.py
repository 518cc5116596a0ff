"""python client.py URL VERSION"""

import asyncio
import sys
from contextlib import AsyncExitStack

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.extensions.skills.client import SkillsClientExtension

URL, VERSION = sys.argv[1:]
IS_MODERN = VERSION >= "2026"
SHARED = ["count_words", "list_tickets", "get_bot_guide", "load_skill", "read_skill_reference"]


async def connect(stack, token, **options):
    http = httpx2.AsyncClient(headers={"authorization": f"Bearer {token}"}, trust_env=False, timeout=120)
    transport = streamable_http_client(URL, http_client=await stack.enter_async_context(http))
    client = Client(transport, mode="auto" if IS_MODERN else "legacy", **options)
    return await stack.enter_async_context(client)


async def names(client):
    return [tool.name for tool in (await client.list_tools()).tools]


async def open_tickets(client):
    return (await client.call_tool("list_tickets")).structured_content["open"]


async def a_stranger_is_refused():
    try:
        async with AsyncExitStack() as stack:
            await names(await connect(stack, "wrong"))
    except* MCPError:
        pass
    else:
        raise AssertionError("a stranger was served")


async def main(stack):
    questions, actions, reports, changed = [], ["decline", "accept"], [], asyncio.Event()

    async def answer(_, params):
        questions.append(params.message)
        return types.ElicitResult(action=actions.pop(0), content={})

    async def hear(message):
        if isinstance(message, types.ToolListChangedNotification):
            changed.set()

    async def report(*progress):
        reports.append(progress)

    staff = await connect(stack, "staff", message_handler=hear, extensions=[SkillsClientExtension()])
    mute = await connect(stack, "owner")
    owner = await connect(stack, "owner", elicitation_callback=answer)
    assert staff.protocol_version == VERSION

    assert await names(staff) == SHARED
    assert await names(mute) == ["allow_counting", *SHARED]
    assert await names(owner) == ["allow_counting", "close_ticket", *SHARED]
    assert "owner only" in staff.instructions and "owner only" not in owner.instructions
    assert (await staff.call_tool("allow_counting", {"allowed": False})).is_error

    await staff.call_tool("count_words", progress_callback=report)
    assert reports == [(1, 2, "Counting"), (2, 2, "Counting")], reports

    assert "nobody can be asked" in (await mute.call_tool("close_ticket")).content[0].text
    assert (await owner.call_tool("close_ticket")).is_error
    assert len(await open_tickets(staff)) == 2
    assert not (await owner.call_tool("close_ticket")).is_error
    assert await open_tickets(staff) == ["The network is down."]
    assert questions[1].startswith("Run `close_ticket`?")

    assert "list_tickets" in (await staff.read_resource("guide://overview")).contents[0].text
    skills = staff.extension(SkillsClientExtension)
    [triage] = (await skills.list_skills()).skills
    assert (await skills.get_skill(triage.uri)).skill == triage
    assert b"name: triage" in (await skills.read_file(triage)).content
    assert b"Nobody can work" in (await skills.read_file(triage, "references/levels.md")).content

    if IS_MODERN:
        changes = await stack.enter_async_context(staff.listen(tools_list_changed=True))
    await owner.call_tool("allow_counting", {"allowed": False})
    await (anext(aiter(changes)) if IS_MODERN else changed.wait())
    assert await names(staff) == SHARED[1:]


async def run():
    async with asyncio.timeout(120), AsyncExitStack() as stack:
        await a_stranger_is_refused()
        await main(stack)


asyncio.run(run())
