// Scores the fairness flags against bench/labels/fairness.csv. Nothing is installed or run.
// Usage: npx tsx bench/fairness.ts FOLDER, where FOLDER holds a clone of each labelled repository under its name.
//
// The commits are model-labelled from their messages and diffs, without sight of the flags, and no rule may be
// tuned on them. A label says that, with the commit's message as the request and no interface note:
//   name      the tests use a public name or parameter that the fix adds and the request does not give
//   internal  the same for a private one
//   message   the tests expect wording that the fix adds and the request does not give
//   snapshot  the same in a snapshot
//   giveaway  the request quotes the code to write; describing the change in words is fair
import { basename, join } from "node:path";
import { assess } from "../src/fairness/assess.js";
import { flagsOf } from "../src/fairness/flags.js";
import { readTable } from "../src/formats/table/read-table.js";
import { Repository } from "../src/git/repository.js";
import { changesIn } from "../src/mining/history/candidates.js";
import { messagesOf, requestFrom } from "../src/mining/request/text.js";
import { MiningSettings } from "../src/mining/settings.js";
import { rolesUnder } from "../src/mining/split.js";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Give the folder that holds the clones.");

async function flagsAt(path: string, commit: string): Promise<string[]> {
  const repository = await Repository.open(path);
  const search = {
    revisions: ["--max-count=20", commit],
    since: undefined,
    roleOf: rolesUnder(MiningSettings.parse({ env: {}, services: {} })),
  };
  for await (const candidate of changesIn(repository, search)) {
    const fairness = await assess({ id: commit, ...candidate, ...candidate.split }, repository);
    const flags = flagsOf(fairness, requestFrom(await messagesOf(candidate, repository)));
    return flags.map(({ kind }) => kind);
  }
  throw new Error(`${path} has no commit ${commit}.`);
}

const table = await readTable("labels/fairness.csv", {
  directory: import.meta.dirname,
  expected: ["commit"],
});
const scored: { labelled: string[]; found: string[] }[] = [];
for (const [repository = "", commit = "", flags = ""] of table.rows.map(({ cells }) => cells)) {
  const labelled = flags.split(" ").filter(Boolean);
  const found = [...new Set(await flagsAt(join(folder, basename(repository)), commit))];
  scored.push({ labelled, found });
  if (labelled.toSorted().join() !== found.toSorted().join())
    console.log(`${repository} ${commit}: labelled [${labelled}], flagged [${found}]`);
}

function score(kinds: string[]): Record<string, number> {
  const has = (given: string[]): boolean => given.some((kind) => kinds.includes(kind));
  const labelled = scored.filter((task) => has(task.labelled)).length;
  const flagged = scored.filter((task) => has(task.found)).length;
  const both = scored.filter((task) => has(task.labelled) && has(task.found)).length;
  return { labelled, flagged, both, precision: both / flagged, recall: both / labelled };
}

const KINDS = ["name", "internal", "message", "snapshot", "giveaway"];
console.table({
  "any flag": score(KINDS),
  ...Object.fromEntries(KINDS.map((kind) => [kind, score([kind])])),
});
