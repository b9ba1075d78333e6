// needs: time
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { parse as parseShell } from "shell-quote";
import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";

const commandsOf = (command) => [command, ...command.commands.flatMap(commandsOf)];

function helpOf(command) {
  let help = "";
  command
    .configureOutput({
      writeOut: (text) => {
        help += text;
      },
    })
    .outputHelp();
  return help;
}

/** Takes a command line through the real parser, without doing its work. */
async function parseOnly(words) {
  const program = createProgram();
  for (const command of commandsOf(program))
    command.action(() => {}).configureOutput({ writeOut() {}, writeErr() {} });
  await program.parseAsync(words, { from: "user" }).catch((error) => {
    if (error.exitCode !== 0) throw new Error(`mergerate ${words.join(" ")}: ${error.message}`);
  });
}

function invocationsIn(code) {
  return [
    ...code.replace(/\\\n/g, " ").matchAll(/(?:^|&& |\| |\$ )\s*mergerate( .*?)?(?= {2,}| [|&<>#]|$)/gm),
  ].map(([, rest = ""]) => parseShell(rest, (name) => name).map((word) => word.pattern ?? word));
}

test("every command has examples in its help, and the parser accepts them", async () => {
  for (const command of [createProgram(), ...createProgram().commands]) {
    const [, examples] = helpOf(command).split("Examples:");
    expect(examples, command.name()).toBeDefined();
    for (const words of invocationsIn(examples)) await parseOnly(words);
  }
});

test.each([
  ["repotr --html x", 'Did you mean "report"'],
  ["help repotr", 'Did you mean "report"'],
  ["tasks shw 3f2a9c1", 'Did you mean "show"'],
  ["review bundel x.html", 'Did you mean "bundle"'],
  ["mine --limt 3", "Did you mean --limit"],
  ["run --agnet a", 'Did you mean "--agent"'],
  ["run --budget=3", "required option '--agent"],
  ["-C nowhere demo", "There is no folder"],
  ["demo --out /dev/null", "Give --out a new or empty folder"],
  ["", "mergerate demo"],
])("`mergerate %s` outside a repository says what to do, with status 2", async (line, advice) => {
  await using folder = temporaryFolder();
  const { exitCode, stderr } = await mergerate(folder, line.split(" ").filter(Boolean));
  expect(stderr).toContain(advice);
  expect([exitCode, readdirSync(folder.path)]).toEqual([2, []]);
});

test("a reader of the progress that goes away does not end the work", async () => {
  await using folder = temporaryFolder();
  writeFiles(folder.path, { "r.csv": "system,task,resolved\na,1,1\nb,1,0\n" });
  const running = mergerate(folder, ["audit", "r.csv", "--markdown", "r.md", "--csv", "systems.csv"]);
  running.stderr.destroy();
  expect((await running).stdout).toContain("Use a.");
});

test("Ctrl-C ends a long computation at once", async () => {
  await using folder = temporaryFolder();
  const rows = Array.from({ length: 4000 }, (_, at) => `s${at % 8},t${at >> 3},${at % 3 === 0 ? 1 : 0}`);
  // The row without a verdict draws a notice, which shows that the work has begun.
  writeFiles(folder.path, { "r.csv": ["system,task,resolved", ...rows, "s0,other,"].join("\n") });
  const running = mergerate(folder, ["simulate", "r.csv", "--repeats", "100000"]);
  await once(running.stderr, "data");
  running.kill("SIGINT");
  expect((await running).signal).toBe("SIGINT");
});

test("the schema of mergerate.yaml leaves out what only the user may set", async () => {
  await using folder = temporaryFolder();
  const { properties, required } = await mergerateJson(folder, ["schema"]);
  expect([properties.agents.type, properties.providers, required]).toEqual(["object", undefined, undefined]);
  expect((await mergerateJson(folder, ["schema", "--own"])).properties.providers).toBeDefined();
});
