/** An MCP server whose one tool, `lookup`, answers with its first argument and the variable MOOD. */
export const SERVER = `
const tools = [
  { name: "lookup", description: "Looks up the answer.", inputSchema: { type: "object", properties: {} } },
  { name: "idle", description: "Does nothing.", inputSchema: { type: "object", properties: {} } },
];
require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "it", version: "1" } },
    "tools/list": { tools },
    "tools/call": { content: [{ type: "text", text: "The server says " + process.argv[2] + " " + process.env.MOOD }] },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
});
`;

export function skill(name, body) {
  return `---\nname: ${name}\ndescription: The ${name} skill of this team.\n---\n${body}\n`;
}

/** The turn in which a model opens a skill: by the harness's tool for that, or by reading its file. */
export function opensSkill({ offered }, name) {
  const tool = offered.find((each) => /^(activate_)?skill$/i.test(each.name));
  if (!tool) return { shell: `cat .agents/skills/${name}/SKILL.md` };
  const key = ["skill", "name", "id"].find((candidate) => candidate in tool.schema.properties);
  return { call: { name: tool.name, input: { [key]: name } } };
}

/** The turn in which a model calls a server's `lookup`: as a tool of its own, or from a script. */
export function looksUp({ tools }, server) {
  const name = tools.find((tool) => tool.includes(server) && tool.endsWith("lookup"));
  if (!tools.includes("exec")) return { call: { name: name ?? `mcp__${server}__lookup`, input: {} } };
  return { call: { name: "exec", input: `text(await tools.mcp__${server}__lookup({}))` } };
}
