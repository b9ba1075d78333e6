// needs: time
import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cursorIn } from "../../src/cli/completion/cursor.js";
import { createProgram } from "../../src/cli/program.js";
import { Store } from "../../src/store/store.js";
import { CLI, cleanEnvironment, mergerate } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";
import { paperTask, runOnPaper, standIn } from "../support/stand-in.js";

/** What a bare bash offers at the end of each line. */
async function pressTab(place, ...lines) {
  const script = `mergerate() { "${process.execPath}" "${CLI}" "$@"; }
    source <(mergerate complete bash)
    for line; do COMP_LINE="mergerate $line"; COMP_POINT=\${#COMP_LINE}; _mergerate; echo "\${COMPREPLY[*]}"; done`;
  const { stdout, stderr } = await execa("bash", ["-c", script, "bash", ...lines], {
    cwd: place.path,
    env: cleanEnvironment(place.home ?? place.path),
    extendEnv: false,
    lines: true,
  });
  expect(stderr).toEqual([]);
  return stdout;
}

test("commands, flags and choices are completed, and other words are left to file names", async () => {
  await using folder = temporaryFolder();
  expect(
    await pressTab(folder, "rev", "--bud", "run --js", "requests check --type ", "export h", "run --agent "),
  ).toEqual(["review", "--budget", "--json", "bug feature", "harbor", ""]);
  expect((await mergerate(folder, ["complete", "--", "audit", ""])).stdout).toBe(":0");
});

test("agents and tasks are completed from the repository, and no key press makes a store", async () => {
  await using repo = testRepository();
  writeFiles(repo.path, { "mergerate.yaml": "agents: {corey: {command: x}, 'co$(id)': {command: x}}" });
  expect(await pressTab(repo, "run --agent nothing co", "tasks show ")).toEqual(["corey codex copilot", ""]);
  expect(existsSync(join(repo.path, ".mergerate"))).toBe(false);

  const tasks = [paperTask("abc1", { title: "Mend\u001b[2J\nit" }), paperTask("def2")];
  using store = Store.open(join(repo.path, ".mergerate"));
  for (const task of tasks) store.tasks.put(task);
  await runOnPaper(store, standIn(), { tasks, names: ["codex:gpt-5.5"] });
  const above = { ...repo, path: join(repo.path, "..") };
  expect(await pressTab(above, "-C repo tasks drop abc1 d", "-C repo report --agent codex:g")).toEqual([
    "def2",
    "gpt-5.5",
  ]);
  expect((await mergerate(repo, ["complete", "--", "run", "--task", "a"])).stdout).toBe(
    "abc1\tMend [2J it\n:4",
  );
});

test("a mistyped shell gets a suggestion", async () => {
  await using folder = temporaryFolder();
  expect(await mergerate(folder, ["complete", "zhs"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean "zsh"'),
  });
});

test("whatever was typed before it, a flag that takes a value claims the next word", () => {
  const program = createProgram();
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom("run", "tasks", "show", "--agent", "--json", "--", "-C"),
  );
  fc.assert(
    fc.property(fc.array(word), fc.string(), (before, typed) => {
      expect(cursorIn([...before, "--config", typed], program)).toMatchObject({
        typed,
        option: { long: "--config" },
      });
    }),
    { seed: 1 },
  );
});
