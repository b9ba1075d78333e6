import { readdirSync, readFileSync } from "node:fs";
import { parse as parseShell } from "shell-quote";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { createProgram } from "../../src/cli/program.js";
import { Config } from "../../src/host/config/schema.js";
import { packagePath } from "../../src/host/files/package-root.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder } from "../support/folders.js";

const pages = [
  "README.md",
  ...readdirSync(packagePath("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const textOf = (page) => readFileSync(packagePath(page), "utf8");
const blocksOf = (page, language) =>
  [...textOf(page).matchAll(/^```(\w*)\n(.*?)^```/gms)]
    .filter(([, name]) => name === language)
    .map(([, , code]) => code);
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

test.each(pages)(
  "%s shows commands that parse, settings that are valid and links that lead somewhere",
  async (page) => {
    for (const words of blocksOf(page, "sh").flatMap(invocationsIn)) await parseOnly(words);
    for (const settings of blocksOf(page, "yaml").map((code) => parseYaml(code))) {
      if (!settings.jobs) expect(Config.safeParse(settings).error?.issues).toBeUndefined();
    }
    const linked = [...textOf(page).matchAll(/\]\((?:docs\/|\.\.\/)?([\w-]+\.md)/g)].map(([, name]) => name);
    const known = [...pages.map((path) => path.replace("docs/", "")), "CHANGELOG.md"];
    expect(linked.filter((name) => !known.includes(name))).toEqual([]);
  },
);

test("every setting is in the configuration page", () => {
  const page = textOf("docs/configuration.md");
  expect(Object.keys(Config.shape).filter((name) => !page.includes(`\`${name}`))).toEqual([]);
});

test("a mistyped command or flag gets a suggestion and status 2", async () => {
  await using folder = temporaryFolder();
  expect(await mergerate(folder, ["repotr"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('"report"'),
  });
  expect(await mergerate(folder, ["mine", "--limt", "3"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("--limit"),
  });
});

test("the schema of mergerate.yaml leaves out what only the user may set", async () => {
  await using folder = temporaryFolder();
  const { properties, required } = await mergerateJson(folder, ["schema"]);
  expect([properties.agents.type, properties.providers, required]).toEqual(["object", undefined, undefined]);
  expect((await mergerateJson(folder, ["schema", "--own"])).properties.providers).toBeDefined();
});
