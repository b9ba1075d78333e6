// needs: sandbox, agents, docs, redis, containers

// Runs the shell commands that the README and the docs show, page by page and in order.
import { afterAll, beforeAll, expect, test } from "vitest";
import { until } from "../support/until.js";
import { commandsOf, PAGES } from "./pages.js";
import { afterFirstRun, openShell, readersRepository } from "./reader.js";

/** What cannot run here, and why. */
const NOT_RUN = [
  [/^npm (start|test|run)\b/, ".ci/run runs it, and it would rebuild dist/ under the other tests"],
  [/^npm install --global \./, "test/package runs it, in a clone of its own"],
  [
    /^while workspace=|^done$/,
    "the loop starts the reader's own agent, and test/exchange takes the same steps",
  ],
  [/\bsudo\b/, "it changes the machine's AppArmor policy"],
  [/^python -m swebench|^sh \S*build-images/, "it needs Docker Engine and an image registry"],
];

/** A command that starts any other program, or names any other address, fails before it is run. */
const PROGRAMS = ["mergerate", "cat", "cd", "echo", "export", "openssl", "redis-server", "sqlite3"];
const ADDRESSES = ["redis://localhost:6379", "rediss://queue.internal:6380"];

/** Commands that serve until they are stopped, and what each prints once it is ready. */
const SERVERS = [
  [/^mergerate review(?! (bundle|import))/, /to review at http/],
  [/^mergerate worker/, /takes \d+ jobs? at a time/],
  [/^redis-server/, /Ready to accept connections/],
];

/** Where the docs promise a status other than 0. */
const STATUSES = [
  [/mergerate requests check/, [0, 1]],
  [/^mergerate gate/, [0, 4]],
];

/** These pages begin by mining. The others begin with tasks and trials. */
const FROM_NOTHING = ["README.md", "docs/walkthrough.md", "docs/mining.md"];

const HOW_TO_MEND = `Mend the page or the product. If the command is right, it may need a file (test/docs/inputs.ts),
a blank filled in (test/docs/reader.ts), or an entry in a list at the top of test/docs/commands.test.ts.`;

function entryFor(list, command) {
  return list.find(([pattern]) => pattern.test(command))?.[1];
}

function unknownPartsOf(command) {
  const [firstLine] = command.replaceAll("\\\n", " ").split("\n");
  const bare = firstLine.replace(/'[^']*'|"[^"]*"|\$\(gh auth token\)|\s#.*/g, "");
  const programs = bare.split(/[|;&]+|[$<]\(/).map((part) => /^\s*(?:\w+=\S*\s+)*(\S*)/.exec(part)[1]);
  const addresses = firstLine.match(/\w+:\/\/\S+/g) ?? [];
  return [
    ...programs.filter((program) => !PROGRAMS.includes(program)),
    ...addresses.filter((address) => !ADDRESSES.includes(address)),
  ];
}

function commandsToRun(page) {
  return commandsOf(page)
    .flatMap((command) => command.split(" && "))
    .filter((command) => !entryFor(NOT_RUN, command));
}

async function untilReady(server, readyLine) {
  let output = "";
  server.all.on("data", (chunk) => {
    output += chunk;
  });
  await until(() => readyLine.test(output) || server.exitCode !== null);
  return { isReady: readyLine.test(output), output };
}

let unmined;
let tried;

beforeAll(async () => {
  unmined = readersRepository();
  tried = await afterFirstRun(unmined);
});

afterAll(async () => {
  await unmined?.[Symbol.asyncDispose]();
  await tried?.[Symbol.asyncDispose]();
});

test.each(PAGES.filter((page) => commandsToRun(page).length > 0))("the commands of %s work", async (page) => {
  await using shell = await openShell(FROM_NOTHING.includes(page) ? unmined : tried);
  for (const command of commandsToRun(page)) {
    const failure = (output) => `${page} shows:\n\n  ${command}\n\n${output}\n\n${HOW_TO_MEND}\n`;
    expect(unknownPartsOf(command), failure("It starts or calls what this test does not know.")).toEqual([]);
    await shell.makeInputs(command);
    const readyLine = entryFor(SERVERS, command);
    if (readyLine) {
      const { isReady, output } = await untilReady(shell.serve(command), readyLine);
      expect(isReady, failure(output)).toBe(true);
    } else {
      const { exitCode, all } = await shell.run(command);
      expect(exitCode, failure(all)).toBeOneOf(entryFor(STATUSES, command) ?? [0]);
      expect(all, failure("A trial ended in an error.")).not.toMatch(/^error /m);
    }
  }
  for (const { command, exitCode, all } of await shell.stopServers()) {
    expect(exitCode, `${page} shows a server that did not stop cleanly:\n${command}\n${all}`).toBe(0);
  }
});

test("the pages' commands are found, and an unknown program or address is not run", () => {
  expect(commandsOf("README.md").some((command) => command.startsWith("mergerate"))).toBe(true);
  expect(unknownPartsOf("A=1 mergerate live --github-url https://example.invalid | jq 'a | b'")).toEqual([
    "jq",
    "https://example.invalid",
  ]);
});
