import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../../src/files/package-root.js";

export const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(packagePath("docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export function textOf(page) {
  return readFileSync(packagePath(page), "utf8");
}

export function blocksOf(page) {
  const fenced = textOf(page).matchAll(/^( *)```(\w*)\n(.*?)^\1```/gms);
  return Array.from(fenced, ([, indent, language, code]) => ({
    language,
    code: code.replace(new RegExp(`^${indent}`, "gm"), ""),
  }));
}

export function isWorkflow({ language, code }) {
  return language === "yaml" && /^jobs:/m.test(code);
}

/** A here-document, or a line with those that a backslash joins to it. */
const COMMAND = /^.*<<-?'?(\w+)'?\n[\s\S]*?^\1$|^[^#\s](?:.*\\\n)*.*/gm;

/** The page's shell commands in order. Of a workflow, those that call mergerate. */
export function commandsOf(page) {
  return blocksOf(page).flatMap((block) => {
    const { language, code } = block;
    if (["sh", "bash", "shell"].includes(language)) return code.match(COMMAND) ?? [];
    if (language === "console") return code.match(/(?<=^\$ )(?:.*\\\n)*.*/gm) ?? [];
    return (isWorkflow(block) && code.match(/(?<=^ *(?:run: )?)mergerate .*/gm)) || [];
  });
}
