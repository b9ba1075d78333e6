// What a server or a hook needs that no sandbox has, as far as its words tell.

import type { McpServer } from "../../domain/agent-setup.js";
import { isSecretName, redact, UNMISTAKABLE_KEY } from "../../models/redact.js";

export type Need = "the network" | "a token";

const REMOTE_ADDRESS = String.raw`[a-z]+://(?!([^\s/@]*@)?(localhost|127\.|\[::1\]))`;
const FETCHING = new RegExp(
  [
    String.raw`\b(curl|wget)\s[^\n]*(${REMOTE_ADDRESS}|\$\{?\w*(URL|HOOK))`,
    String.raw`\b(git (clone|fetch|pull|push)|gh (pr|api|issue|repo)|(docker|podman) (run|pull|mcp))\b`,
    String.raw`\b(uvx|uv tool run|pipx run|(pnpm|yarn) dlx|mcp-remote)\b`,
    // Without these, npx and bunx start a program that the project has installed.
    String.raw`\b(npx|bunx|npm exec)\s+(-y\b|--yes\b|(-\S+\s+)*\S+@(latest|\d))`,
  ].join("|"),
);
/** What comes before a token: a flag, alone or in a list, an assignment, a header, a query or a webhook's address. */
const BEFORE_SECRET = [
  String.raw`--[\w-]{0,40}(?:[kK]ey|[tT]oken|secret|password)(?:[= ]|["'],\s{0,40}(?=["']))`,
  "(?:KEY|TOKEN|SECRET|PASSWORD)=",
  String.raw`\b[xX]-[\w-]{0,40}(?:[kK]ey|[tT]oken|KEY|TOKEN): ?`,
  String.raw`[?&][\w-]{0,40}(?:[kK]ey|[tT]oken|[sS]ecret)=`,
  String.raw`hooks\.slack\.com/services/|discord\.com/api/webhooks/`,
];
const WRITTEN_SECRET = new RegExp(String.raw`((?:${BEFORE_SECRET.join("|")})["']?)(\w[\w.~+/-]{7,})`, "g");
/** A test database's password is no secret, and the agent may need it. */
const LOCAL_ADDRESS = /(\w+:\/\/[^\s/@]*@(?:localhost|127\.0\.0\.1))/;
const SHORTEST_TOKEN = 8;
const MARK = "[redacted]";

/** `${NAME}` or `${NAME:-default}`, as `.mcp.json` has them, and the forms of OpenCode and VS Code. */
export const VARIABLE = /(?:\$\{(?:env:)?|\{env:)([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

export function withoutTokens(text: string, secrets: string[]): string {
  const unmistakable = secrets.filter(({ length }) => length >= UNMISTAKABLE_KEY);
  return (
    text
      .split(LOCAL_ADDRESS)
      .map((piece, at) => (at % 2 === 0 ? redact(piece, unmistakable) : piece))
      .join("")
      // In prose and code, what has no digit is a word or a name.
      .replace(WRITTEN_SECRET, (whole, name, value) => (/\d/.test(value) ? name + MARK : whole))
  );
}

/** Whether a setting of this name holds a token itself, and does not just say where to find one. */
export function isToken(name: string, value: unknown): boolean {
  const isSecret = isSecretName(name) || /^(authorization|cookie)$/i.test(name);
  return isSecret && typeof value === "string" && value.length >= SHORTEST_TOKEN && !/^\$|\{.*\}/.test(value);
}

/** `script` is the text of the script that the command runs, where that is known. */
export function needOfCommand(command: string, script = ""): Need | undefined {
  if (FETCHING.test(command) || FETCHING.test(script.replace(/^\s*(#|\/\/).*/gm, ""))) return "the network";
  return command.match(WRITTEN_SECRET) || withoutTokens(command, []).includes(MARK) ? "a token" : undefined;
}

/** `granted` names the variables that the user has let into the sandbox. */
export function needOfServer(server: McpServer, granted: string[] = []): Need | undefined {
  const { command, args = [], env = {} } = server;
  const line = [command, ...args, ...Object.values(env)].join(" ");
  if (command === undefined || server.url !== undefined || new RegExp(REMOTE_ADDRESS).test(line))
    return "the network";
  const wanted = [...line.matchAll(VARIABLE), ...line.matchAll(/\$(\w+)/g)].map(([, name = ""]) => name);
  const takesToken =
    wanted.some((name) => isSecretName(name) && !granted.includes(name)) ||
    Object.entries(env).some(([name, value]) => isToken(name, value));
  return needOfCommand(line) ?? (takesToken ? "a token" : undefined);
}
