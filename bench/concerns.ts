// Counts how often the humans' own merged fixes raise the concerns that need no sandbox and no other fix to compare with.
// Usage: npx tsx bench/concerns.ts [--each N] [--skip N] REPOSITORY...
import { parseArgs } from "node:util";
import { groupBy } from "../src/domain/group-by.js";
import { Repository } from "../src/git/repository.js";
import { concernsIn } from "../src/measures/concerns/rules.js";
import { changesIn } from "../src/mining/history/candidates.js";
import { isWhole } from "../src/mining/history/grouping.js";
import { MiningSettings } from "../src/mining/settings.js";
import { rolesUnder } from "../src/mining/split.js";

/** The others are defined by the human's fix, which cannot raise them. */
const KINDS = ["stray-files", "new-dependency", "silences-checks", "fits-the-tests"];

const { values, positionals } = parseArgs({
  options: { each: { type: "string", default: "10" }, skip: { type: "string", default: "0" } },
  allowPositionals: true,
});
const [each, skip] = [Number(values.each), Number(values.skip)];
const roleOf = rolesUnder(MiningSettings.parse({ env: {}, services: {} }));
const raised: string[][] = [];

for (const path of positionals) {
  const repository = await Repository.open(path);
  let seen = 0;
  for await (const change of changesIn(repository, { revisions: ["HEAD"], since: undefined, roleOf })) {
    if (change.base === "" || !isWhole(change) || ++seen <= skip) continue;
    const { base, commit, split } = change;
    const patch = (await repository.diff(base, commit, [...split.fixFiles, ...split.testFiles])).toString();
    // The fix is read as a stranger's patch: nothing is excused for being in it.
    const task = { request: "", fixFiles: [], testFiles: split.testFiles, recipe: { testPaths: [] } };
    const concerns = concernsIn(patch, "", task).filter(({ kind }) => KINDS.includes(kind));
    for (const { kind, detail } of concerns) console.log(`${path} ${commit.slice(0, 8)} ${kind}: ${detail}`);
    raised.push(concerns.map(({ kind }) => kind));
    if (seen === skip + each) break;
  }
}

const share = (count: number): string =>
  `${count} of ${raised.length} (${((100 * count) / raised.length).toFixed(1)}%)`;
const byKind = groupBy(raised.flat(), (kind) => kind);
for (const kind of KINDS) console.log(`${kind}: ${share(byKind.get(kind)?.length ?? 0)}`);
console.log(`any: ${share(raised.filter(({ length }) => length > 0).length)}`);
