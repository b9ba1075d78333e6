// Lists the candidates of a long history, beside the `git log` that any listing needs.
// Usage: npx tsx bench/candidates.ts [REPOSITORY]; without one, it generates 100,000 commits.
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { execa } from "execa";
import { removeTree } from "../src/files/remove.js";
import { Repository } from "../src/git/repository.js";
import { survey } from "../src/mining/mix.js";
import { openSearch } from "../src/mining/search.js";
import { MiningSettings } from "../src/mining/settings.js";
import { rolesUnder } from "../src/mining/split.js";

const COMMITS = 100_000;

function* history(): Generator<string> {
  const data = (text: string): string => `data ${text.length}\n${text}\n`;
  for (let at = 0; at < COMMITS; at++) {
    const name = `part${at % 20}/file${at % 397}`;
    const paths = at % 3 === 0 ? [`src/${name}.js`, `test/${name}.test.js`] : [`src/${name}.js`];
    yield `commit refs/heads/main\ncommitter A <a@example.invalid> ${1_400_000_000 + at * 3000} +0000\n${data(`Change ${at}`)}`;
    yield paths.map((path) => `M 100644 inline ${path}\n${data(`// ${at}`)}`).join("");
  }
}

const folder = await mkdtemp(join(tmpdir(), "mergerate-bench-"));
try {
  if (!process.argv[2]) {
    await execa("git", ["init", "--quiet", "--initial-branch=main", folder]);
    await execa("git", ["fast-import", "--quiet"], { cwd: folder, input: Readable.from(history()) });
  }
  const repository = await Repository.open(process.argv[2] ?? folder);
  const candidates = await openSearch(
    {},
    "tests",
    rolesUnder(MiningSettings.parse({ env: {}, services: {} })),
    repository,
  );
  let heap = 0;
  const watch = setInterval(() => {
    heap = Math.max(heap, process.memoryUsage().heapUsed);
  }, 50);
  const started = performance.now();
  const found = await survey(candidates(), await repository.snapshot("HEAD"), repository);
  const seconds = (performance.now() - started) / 1000;
  clearInterval(watch);
  const log = await execa("git", ["log", "--first-parent", "--raw", "--no-renames"], {
    cwd: repository.root,
    stdio: "ignore",
  });
  console.log(
    `${found.candidates} candidates in ${seconds.toFixed(1)} s, with a heap of at most ${Math.round(heap / 1e6)} MB`,
  );
  console.log(`git log alone: ${(log.durationMs / 1000).toFixed(1)} s`);
} finally {
  await removeTree(folder);
}
