// needs: sandbox, agents

import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { addTokens } from "../../src/domain/usage.js";
import { AGENTS_PATH } from "../support/agents.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { AWS, cloudServer, SECRET } from "../support/cloud-server.js";
import { writeFiles } from "../support/folders.js";
import { inStore, minedRepository, SOLVE } from "../support/mined.js";
import { modelServer, runsCommands } from "../support/model-server.js";

/** The vendors' libraries would otherwise ask the machine's metadata service for credentials. */
const NO_METADATA = {
  AWS_EC2_METADATA_DISABLED: "true",
  METADATA_SERVER_DETECTION: "none",
  AZURE_TOKEN_CREDENTIALS: "AzureCliCredential",
};

const AGENTS = [
  "claude-code:bedrock/claude-opus-5-6",
  "claude-code:mantle/claude-opus-5-6",
  "claude-code:vertex/claude-opus-5-6",
  "claude-code:foundry/claude-opus-5-6",
  "codex:bedrock-openai/gpt-6.2-sol",
  "codex:mantle-openai/gpt-6.2-sol",
  "codex:azure/gpt-6.2-sol",
  "gemini-cli:vertex-gemini/gemini-3.8-flash",
];

/** In capitals, so that redaction could not hide a credential that was there. */
const LOOK = `{ env; cat /proc/[0-9]*/environ; cat ~/.aws/* ~/.config/gcloud/*; } 2>&1 | tr 'a-z\\0' 'A-Z\\n' | grep -c ${SECRET.toUpperCase().replace(/.$/, "[$&]")} > found.txt`;

const repo = await minedRepository(1);
afterAll(() => repo[Symbol.asyncDispose]());

/** What `aws`, `gcloud` and `az` leave behind. Each credential expires at once, and the next one differs. */
function signIn(cloud) {
  const soon = "$(node -p 'new Date(Date.now() + 60000).toISOString()')";
  writeFiles(repo.home, {
    ".aws/config": `[profile team]\ncredential_process = aws-credentials\n`,
    "bin/aws-credentials": `#!/bin/sh\necho '{"Version": 1, "AccessKeyId": "${AWS.AWS_ACCESS_KEY_ID}", "SecretAccessKey": "${AWS.AWS_SECRET_ACCESS_KEY}", "SessionToken": "${AWS.AWS_SESSION_TOKEN}-'$$'", "Expiration": "'${soon}'"}'\n`,
    "bin/az": `#!/bin/sh\nwhile [ "$1" != --resource ]; do shift; done\necho '{"accessToken": "${SECRET}-entra-'$2-$$'", "expires_on": '$(($(date +%s) + 1))'}'\n`,
    ".config/gcloud/subject": `${SECRET}-subject`,
    ".config/gcloud/application_default_credentials.json": JSON.stringify({
      type: "external_account",
      audience: "a-pool",
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      token_url: `${cloud.url}/token`,
      credential_source: { file: join(repo.home, ".config/gcloud/subject") },
    }),
  });
  for (const program of ["aws-credentials", "az"]) chmodSync(join(repo.home, "bin", program), 0o755);
}

test("each cloud carries a real agent's trial on the user's sign-in, which the agent and the store never see", async () => {
  const script = runsCommands(`${LOOK}; ${SOLVE}`);
  await using models = await modelServer((request) => {
    // A careless provider repeats the credential in its reply.
    const { authorization, "x-amz-security-token": token } = cloud.requests.at(-1).headers;
    return { ...script(request), text: `You sent ${token ?? authorization.slice("Bearer ".length)}.` };
  });
  await using cloud = await cloudServer(models);
  writeFiles(repo.home, { ".config/mergerate/config.yaml": JSON.stringify({ providers: cloud.providers }) });
  const env = { ...NO_METADATA, AWS_PROFILE: "team", PATH: `${join(repo.home, "bin")}:${AGENTS_PATH}` };

  const unsigned = await mergerate(repo, ["run", "--yes", "--agent", AGENTS[0]], { env });
  expect(unsigned).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("aws sso login") });

  signIn(cloud);
  const { trials } = await mergerateJson(repo, ["run", "--parallel", "1", "--agent", ...AGENTS], { env });
  expect(cloud.refusals).toEqual([]);
  expect(trials).toMatchObject(
    AGENTS.map(() => ({ outcome: "resolved", reason: null, cost: expect.any(Number) })),
  );
  const stored = inStore(repo, (store) =>
    store.trials.all().map((trial) => ({ ...trial, diff: String(store.patches.get(trial.patch)) })),
  );
  expect(stored.map(({ usage }) => usage.tokens).reduce(addTokens)).toEqual(models.served);
  for (const { agent, seen, diff } of stored) {
    expect(seen).toMatchObject({ model: agent.model, client: expect.stringContaining(agent.version) });
    expect(diff).toMatch(/found\.txt\n@@.*\n\+0\n/);
  }

  const sent = cloud.requests.map(({ headers }) => headers["x-amz-security-token"] ?? headers.authorization);
  expect(new Set(sent).size, "an expired credential is never sent again").toBe(sent.length);
  await mergerateJson(repo, ["report", "--html", ".mergerate/report.html"]);
  const entries = readdirSync(join(repo.path, ".mergerate"), { recursive: true, withFileTypes: true });
  const texts = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
  expect(texts.join("")).toContain("You sent [redacted]");
  expect(texts.filter((text) => text.includes(SECRET))).toEqual([]);
});
