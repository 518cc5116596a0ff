// node client.mjs URL VERSION
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { parse } from "yaml";

const [url, version] = process.argv.slice(2);
const isModern = version >= "2026";
setTimeout(() => assert.fail("no answer"), 120_000).unref();

async function connect(token, answer) {
  const versionNegotiation = { mode: isModern ? { pin: version } : "legacy" };
  const capabilities = answer ? { elicitation: {} } : {};
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation, capabilities });
  if (answer) client.setRequestHandler("elicitation/create", async ({ params }) => answer(params.message));
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return client;
}
const names = async (client) => (await client.listTools()).tools.map((tool) => tool.name);
const call = (client, name, args = {}, options) => client.callTool({ name, arguments: args }, options);
const open = async (client) => (await call(client, "list_tickets")).structuredContent.open;

await assert.rejects(connect("wrong"));
const questions = [];
const actions = ["decline", "accept"];
const staff = await connect("staff");
const mute = await connect("owner");
const owner = await connect("owner", (question) => {
  questions.push(question);
  return { action: actions.shift(), content: {} };
});
assert.equal(staff.getNegotiatedProtocolVersion(), version);

// Each caller has their own tools and instructions.
const shared = ["count_words", "list_tickets", "get_bot_guide", "load_skill", "read_skill_reference"];
assert.deepEqual(await names(staff), shared);
assert.deepEqual(await names(mute), ["allow_counting", ...shared]);
assert.deepEqual(await names(owner), ["allow_counting", "close_ticket", ...shared]);
assert.match(staff.getInstructions(), /owner only/);
assert.doesNotMatch(owner.getInstructions(), /owner only|nobody can be asked|\/help/);
assert.equal((await call(staff, "allow_counting", { allowed: false })).isError, true);

// The SDK holds the result to the schema.
const { tools } = await staff.listTools();
assert.deepEqual(tools.find((tool) => tool.name === "list_tickets").outputSchema.required, ["open"]);
assert.equal((await open(staff)).length, 2);

const reports = [];
await call(staff, "count_words", {}, { onprogress: (it) => reports.push([it.progress, it.total, it.message]) });
assert.deepEqual(reports, [[1, 2, "Counting"], [2, 2, "Counting"]]);

assert.match((await call(mute, "close_ticket")).content[0].text, /nobody can be asked/);
assert.equal((await call(owner, "close_ticket")).isError, true);
assert.equal((await open(staff)).length, 2);
assert.equal((await call(owner, "close_ticket")).content[0].text, "Closed: The printer is jammed.");
assert.deepEqual(await open(staff), ["The network is down."]);
assert.match(questions[1], /^Run `close_ticket`\?/);

const { resources } = await staff.listResources();
assert.deepEqual(resources.map((it) => it.uri), ["guide://overview", "skill://triage/SKILL.md"]);
assert.match((await staff.readResource({ uri: resources[0].uri })).contents[0].text, /list_tickets/);
const skills = new SkillsClient(staff, { parseFrontmatter: parse });
const [triage] = (await skills.list()).skills;
assert.deepEqual((await skills.get(triage.uri)).skill, triage);
assert.equal((await skills.read(triage)).verified, true);
assert.match((await skills.read(triage, "references/levels.md")).text, /Nobody can work/);

const changed = new Promise((resolve) => staff.setNotificationHandler("notifications/tools/list_changed", resolve));
if (isModern) await staff.listen({ toolsListChanged: true });
await call(owner, "allow_counting", { allowed: false });
await changed;
assert.deepEqual(await names(staff), shared.slice(1));

await assert.rejects(staff.listTools({ cursor: "made up" }), { code: -32602 });
await Promise.all([staff, mute, owner].map((client) => client.close()));
