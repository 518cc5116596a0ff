// Drives `BOT mcp` with the official TypeScript SDK, in both eras of the protocol.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const bot = process.argv[2];

async function connected(mode, flags, use) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command: bot, args: [...flags, "mcp"], env: process.env }));
  try {
    await use(client, (name, args) => client.callTool({ name, arguments: args }));
  } finally {
    await client.close();
  }
}

for (const [mode, version] of [["legacy", "2025-11-25"], [{ pin: "2026-07-28" }, "2026-07-28"]]) {
  await connected(mode, [], async (client, call) => {
    assert.equal(client.getNegotiatedProtocolVersion(), version);
    assert.match(client.getInstructions(), /^# About yourself/);

    const { tools } = await client.listTools();
    const tool = (name) => tools.find((tool) => tool.name === name);
    assert.equal(tool("get_queue").annotations.readOnlyHint, true);
    assert.equal(tool("forget").annotations.destructiveHint, true);
    assert.equal(tool("warn_member"), undefined);

    assert.equal((await call("set_volume", { percent: 7 })).content[0].text, "Volume is 7%, from 50%.");
    assert.equal(JSON.parse((await call("get_queue")).content[0].text).volume, 7);

    const bad = await call("set_volume", { percent: 101 });
    assert.equal(bad.isError, true);
    assert.match(bad.content[0].text, /from 0 to 100/);
    assert.equal((await call("warn_member", {})).isError, true);
    await assert.rejects(call("no_such_tool", {}), { code: -32602 });
  });

  await connected(mode, ["--dm"], async (_, call) => {
    await call("remember", { fact: "likes jazz" });
    const file = (await call("export_notes", {})).content.at(-1);
    assert.deepEqual(file.annotations.audience, ["user"]);
    assert.match(Buffer.from(file.resource.blob, "base64").toString(), /likes jazz/);
  });

  // The bot is a client of the official filesystem server, and serves its tools on.
  mkdirSync("scratch", { recursive: true });
  await connected(mode, ["--mount", "files=node_modules/.bin/mcp-server-filesystem scratch"], async (client, call) => {
    const { tools } = await client.listTools();
    assert.equal(tools.find((tool) => tool.name === "files_read_text_file").annotations.readOnlyHint, true);
    const path = resolve("scratch/note.txt");
    await call("files_write_file", { path, content: version });
    assert.equal(readFileSync(path, "utf8"), version);
    assert.equal((await call("files_read_text_file", { path })).content[0].text, version);
    assert.equal((await call("files_read_text_file", { path: resolve("package.json") })).isError, true);
  });
  console.log(`${version}: ok`);
}
