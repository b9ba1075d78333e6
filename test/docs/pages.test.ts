// needs: docs

import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Config } from "../../src/config/schema.js";
import { packagePath } from "../../src/files/package-root.js";
import { temporaryFolder, testTool, writeFiles } from "../support/folders.js";
import { blocksOf, isWorkflow, PAGES, textOf } from "./pages.js";

/** As GitHub makes them from the headings. */
function anchorsOf(page) {
  const headings = textOf(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function leadsSomewhere(link, page) {
  const [file, anchor] = link.split("#");
  const target = file === "" ? page : `${dirname(page)}/${file}`;
  return existsSync(packagePath(target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test.each(PAGES)("%s shows valid settings, and its links lead somewhere", (page) => {
  const settings = blocksOf(page).filter((block) => block.language === "yaml" && !isWorkflow(block));
  for (const { code } of settings) expect(Config.safeParse(parse(code)).error?.issues, code).toBeUndefined();
  const links = textOf(page).match(/(?<=\]\()(?!https?:)[^)\s]+(?=\))/g) ?? [];
  expect(links.filter((link) => !leadsSomewhere(link, page))).toEqual([]);
});

test("actionlint passes the workflows that the docs show, and the Action that they use", async (context) => {
  const actionlint = testTool("actionlint", "env", "bin", "actionlint");
  context.skip(!existsSync(actionlint), "no actionlint; `npm test` installs it where there is micromamba");
  const workflows = PAGES.flatMap(blocksOf).filter(isWorkflow);
  expect(workflows).not.toEqual([]);
  for (const { code } of workflows) {
    // It checks an action's metadata and inputs only where that lies in the workflow's own repository.
    await using project = temporaryFolder();
    writeFiles(project.path, {
      ".git/HEAD": "",
      ".github/workflows/agents.yml": code.replaceAll("OWNER/mergerate@COMMIT", "./"),
      "action.yml": readFileSync(packagePath("action.yml"), "utf8"),
    });
    const { exitCode, all } = await execa(actionlint, [], { cwd: project.path, all: true, reject: false });
    expect(exitCode, all).toBe(0);
  }
});
