import { realpathSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { standardStreams } from "../../src/sandbox/streams.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";

test("a package behind a link, as pnpm lays them, is still found once a command has its pipes", async () => {
  await using folder = temporaryFolder();
  const root = realpathSync(folder.path);
  writeFiles(root, { "early.js": "", "real/late.js": "" });
  symlinkSync(join(root, "real"), join(root, "link"));
  const { resolve } = createRequire(join(root, "main.js"));
  resolve("./early.js");

  const { stdout, stderr, handOver } = await standardStreams(root, "");
  const found = resolve("./link/late.js");
  handOver(() => [stdout.destroy(), stderr.destroy()]);
  expect(found).toBe(join(root, "real", "late.js"));
});
