import { posix } from "node:path";
import type { Step } from "../../domain/recipe.js";
import { quoted } from "../shell.js";
import { packageOf, type Workspace } from "./workspace.js";

/** The step's command with its own package's programs first on PATH, as a package manager would run it. */
export function withOwnPrograms(step: Step, workspace: Workspace): string {
  const owner = packageOf(posix.join(step.cwd, "package.json"), workspace) ?? workspace.root;
  return owner === workspace.root ? step.command : withProgramsOf(owner.folder, step);
}

export function withProgramsOf(folder: string, { command, cwd }: Step): string {
  const programs = posix.join(posix.relative(cwd, folder), "node_modules/.bin");
  return `PATH="$PWD"/${quoted(programs)}:"$PATH"; ${command}`;
}
