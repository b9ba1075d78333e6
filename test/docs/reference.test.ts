import { execa } from "execa";
import { expect, test } from "vitest";
import { Config } from "../../src/config/schema.js";
import { packagePath } from "../../src/files/package-root.js";
import { textOf } from "./pages.js";

test("the reference is what the code gives today, and has every setting", async () => {
  const { stdout } = await execa(process.execPath, ["--import", "tsx", "scripts/reference.ts"], {
    cwd: packagePath("."),
    stripFinalNewline: false,
  });
  expect(textOf("docs/reference.md"), "Run `npm run reference`.").toBe(stdout);
  expect(Object.keys(Config.shape).filter((name) => !stdout.includes(`| \`${name}\` |`))).toEqual([]);
});
