import type { Task } from "../../domain/task.js";
import { toolchains } from "../../toolchains/registry.js";
import { type RoleOf, roleFinder } from "../../toolchains/roles.js";
import { type DiffFile, diffFiles } from "../../ui/diff/files.js";

/** Lines without their signs and their indentation. */
export type Lines = Record<"added" | "removed", string[]>;

export interface ChangedFile extends Lines, Pick<DiffFile, "path" | "status"> {
  role: NonNullable<ReturnType<RoleOf>>["role"] | undefined;
  isTest: boolean;
  hunks: (Lines & { context: string[] })[];
}

export type Asked = Pick<Task, "request" | "testFiles" | "fixFiles"> & {
  recipe: Pick<Task["recipe"], "testPaths">;
};

/** A patch, beside the human's fix with its tests. That is empty where there is none to compare with. */
export interface Comparison {
  files: ChangedFile[];
  fix: ChangedFile[];
  task: Asked;
}

/** Says what is wrong, a phrase for each instance. */
export type Rule = (comparison: Comparison) => string[];

const LONGEST_LINE = 400;
const finders = new Map<string, RoleOf>();

export function changedFiles(
  patch: string,
  { recipe: { testPaths }, testFiles, fixFiles }: Asked,
): ChangedFile[] {
  const roleOf = finders.get(testPaths.join("\0")) ?? roleFinder(toolchains, testPaths);
  finders.set(testPaths.join("\0"), roleOf);
  return diffFiles(patch, Number.POSITIVE_INFINITY)
    .filter(({ isText }) => !isText)
    .map(({ path, status, hunks: given }) => {
      const hunks = given.map(({ lines }) => {
        const signed = (sign: string): string[] =>
          lines.filter((line) => line.startsWith(sign)).map((line) => line.slice(1, LONGEST_LINE).trim());
        return { added: signed("+"), removed: signed("-"), context: signed(" ") };
      });
      const role = roleOf(path)?.role;
      const isTest =
        !fixFiles.includes(path) && (role === "test" || role === "test-config" || testFiles.includes(path));
      const all = (side: keyof Lines): string[] => hunks.flatMap((hunk) => hunk[side]);
      return { path, status, role, isTest, hunks, added: all("added"), removed: all("removed") };
    });
}

export function isComment(line: string): boolean {
  return /^(\/\/|\/\*|\*( |\/|$)|#(?!!?\[))/.test(line);
}

/** "X in PATH" for each file that gains what `find` finds, unless the human's fix gains as much. Moving a line gains nothing. */
export function gainedBeyondFix(
  { files, fix }: Comparison,
  find: (line: string, file: ChangedFile) => string | undefined,
): string[] {
  const found = (file: ChangedFile, side: keyof Lines): string[] =>
    file[side].flatMap((line) => find(line, file) ?? []);
  const gain = (file: ChangedFile): number => found(file, "added").length - found(file, "removed").length;
  const total = (all: ChangedFile[]): number => all.reduce((sum, file) => sum + gain(file), 0);
  if (total(files) <= Math.max(0, total(fix))) return [];
  return files
    .filter((file) => gain(file) > 0)
    .map((file) => `${found(file, "added").at(-1)} in ${file.path}`);
}
