import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { profileRequests } from "../../src/app/requests/profile.js";
import { findHistories } from "../../src/requests/profile/histories.js";
import { Store } from "../../src/store/store.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { needsReferenceData, referenceData, temporaryFolder, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const claude = (content, rest) => ({ type: "user", message: { role: "user", content }, ...rest });

function writeHistories(home) {
  writeFiles(home, {
    ".claude/projects/-app/1.jsonl": `${lines(
      { type: "queue-operation" },
      claude("Injected advice", { isMeta: true }),
      claude("<command-name>/clear</command-name>"),
      claude([{ type: "tool_result", content: "output" }]),
      claude("login crashes, fix it"),
      claude("a second turn"),
    )}\n{"half a li`,
    ".claude/projects/-app/2.jsonl": lines(
      claude([
        { type: "text", text: "<ide_opened_file>a</ide_opened_file>" },
        { type: "text", text: "add a dark mode" },
      ]),
    ),
    ".claude/projects/-app/agent-3.jsonl": lines(claude("Written by an agent", { isSidechain: true })),
    ".codex/sessions/2026/01/02/rollout-a.jsonl": lines(
      { type: "response_item", payload: { role: "user", content: [{ text: "Injected context" }] } },
      {
        type: "event_msg",
        payload: { item: { type: "UserMessage", content: [{ text: "export fails, it should finish" }] } },
      },
    ),
    ".gemini/tmp/app/chats/session-a.jsonl": lines(
      { type: "user", content: [{ text: "<session_context>\nInjected</session_context>" }] },
      { type: "user", id: 1, content: [{ text: "search is broken" }] },
      { type: "user", id: 1, content: [{ text: "search is broken" }] },
    ),
  });
  mkdirSync(join(home, ".local/share/opencode"), { recursive: true });
  const database = new Database(join(home, ".local/share/opencode/opencode.db"));
  database.exec(`
    CREATE TABLE session (id, parent_id); CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data);
    INSERT INTO session VALUES ('s', NULL), ('child', 's');
    INSERT INTO message VALUES ('later', 's', 2, '{"role":"user"}'), ('first', 's', 1, '{"role":"user"}'), ('sub', 'child', 3, '{"role":"user"}');
    INSERT INTO part VALUES (1, 'first', '{"type":"text","text":"add csv export"}'), (2, 'first', '{"type":"text","text":"Injected","synthetic":true}'),
      (3, 'later', '{"type":"text","text":"a second turn"}'), (4, 'sub', '{"type":"text","text":"Written by an agent"}');`);
  database.close();
}

test("each history gives the first thing that a person typed in each session", async () => {
  await using home = temporaryFolder();
  writeHistories(home.path);
  const found = await Promise.all(
    findHistories({ HOME: home.path }).map(async ({ agent, read }) => [agent, await read()]),
  );
  expect(Object.fromEntries(found)).toEqual({
    "Claude Code": ["login crashes, fix it", "add a dark mode"],
    Codex: ["export fails, it should finish"],
    "Gemini CLI": ["search is broken"],
    OpenCode: ["add csv export"],
  });
});

test("histories are read only with consent, and saved as a mix that holds none of their words", async () => {
  await using repo = testRepository();
  writeHistories(repo.home);
  const refused = await mergerate(repo, ["requests", "profile"]);
  expect(refused).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(".claude/projects"),
  });

  const profile = await mergerateJson(repo, ["requests", "profile"]);
  expect(profile).toMatchObject({ requests: 5, problemOnly: { count: 4 }, mix: "team" });
  using store = Store.open(join(repo.path, ".mergerate"));
  expect(store.mixes.get("team").weights).toEqual({ bug: { P: 2, PD: 1 }, feature: { P: 2 } });
  expect(store.styles.get("team").voice.formality).toBe("casual");
  expect(JSON.stringify(profile) + readFileSync(join(store.folder, "store.db"), "latin1")).not.toContain(
    "dark mode",
  );
});

test("a HOME without histories says what to give instead", async () => {
  await using home = temporaryFolder();
  expect(await mergerate(home, ["requests", "profile", "--yes"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Give a file"),
  });
});

test("real prompts and benchmark issues fall on the sides that the article found", async (context) => {
  needsReferenceData(context);
  const profileOf = (name) => profileRequests({ file: referenceData("requests", name), save: false });
  const [prompts, issues] = [
    await profileOf("casual-first-prompts.jsonl"),
    await profileOf("swebench-verified.tasks.jsonl"),
  ];
  expect(prompts.problemOnly.share).toBeGreaterThan(0.8);
  expect(issues.problemOnly.share).toBeLessThan(0.2);
  expect(prompts.style.formality.casual.share).toBeGreaterThan(0.7);
  expect(issues.style.formality.casual.share).toBeLessThan(0.1);
});
