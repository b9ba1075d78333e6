import type { Repository } from "../git/repository.js";
import { CONFIGURED } from "../toolchains/configured/configured.js";
import { isAside, isCode } from "../toolchains/file-kinds.js";
import { toolchains } from "../toolchains/registry.js";
import { type Role, type RoleOf, roleFinder } from "../toolchains/roles.js";
import { asProduct, shippedAmong } from "../toolchains/shipped.js";
import type { Change } from "../toolchains/toolchain.js";
import type { MiningSettings } from "./settings.js";

export type { RoleOf };

export interface ChangedFile {
  path: string;
  /** Blob hashes. Undefined where the file is absent. */
  before: string | undefined;
  after: string | undefined;
  isSubmodule: boolean;
}

/** A change, divided between the fix and its tests. */
export interface Split {
  /** Everything that the human's patch holds, documentation included. */
  fixFiles: string[];
  /** Tests, test data and test configuration. A source file with changed tests inside is in both lists. */
  testFiles: string[];
  /** Those of `testFiles` that are not configuration. */
  tests: string[];
  /** Those of `fixFiles` that make the product. */
  code: string[];
  /** Those of `fixFiles` that name or lock dependencies. */
  manifests: string[];
  /** Some test or test data is added or changed, and not just deleted. */
  hasTests: boolean;
}

const MOST_REMEMBERED = 50_000;

export function rolesUnder(settings: MiningSettings): RoleOf {
  const active = toolchains.filter(({ name }) => name !== CONFIGURED || settings.test !== undefined);
  const find = roleFinder(active, settings.testPaths);
  // A long history names the same paths again and again.
  const known = new Map<string, Role | undefined>();
  return (path) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    if (!known.has(path)) known.set(path, find(path));
    return known.get(path);
  };
}

/** The roles of a change's files. One that is named as a test is the product's if it is shipped, or was until it went. */
export async function rolesIn(
  { before, after, paths }: Pick<Change, "before" | "after" | "paths">,
  settings: MiningSettings,
): Promise<RoleOf> {
  const byName = rolesUnder(settings);
  const gone = paths.filter((path) => !after.files.has(path));
  const shipped = await Promise.all([shippedAmong(paths, after, byName), shippedAmong(gone, before, byName)]);
  return asProduct(shipped.flat(), byName);
}

/** Splits by names alone, so a source file that holds its own tests counts as code only. */
export function splitByName(files: ChangedFile[], roleOf: RoleOf): Split {
  const split: Split = { fixFiles: [], testFiles: [], tests: [], code: [], manifests: [], hasTests: false };
  for (const { path, after } of files) {
    const role = roleOf(path)?.role;
    (role === "test" || role === "test-config" ? split.testFiles : split.fixFiles).push(path);
    if (role === "test") {
      split.tests.push(path);
      split.hasTests ||= after !== undefined;
    } else if (role === "manifest" || (role === "mixed" && !holdsTests(path, roleOf)))
      split.manifests.push(path);
    else if (role !== "test-config" && !isAside(path)) split.code.push(path);
  }
  return split;
}

export async function splitChange(
  files: ChangedFile[],
  roleOf: RoleOf,
  repository: Repository,
): Promise<Split> {
  const split = splitByName(files, roleOf);
  for (const file of files.filter(({ path, after }) => after && holdsTests(path, roleOf))) {
    const { path } = file;
    const [before, after] = await Promise.all(
      [file.before, file.after].map((blob) => blob && repository.texts.read(blob)),
    );
    const withNewTests = roleOf(path)?.toolchain?.layTests(path, before ?? "", after);
    if (withNewTests === (before ?? "")) continue;
    split.testFiles.push(path);
    split.tests.push(path);
    split.hasTests = true;
    if (withNewTests === after) split.code = split.code.filter((other) => other !== path);
  }
  return split;
}

/** Source that may have tests inside, as Rust's does. A build script is mixed too, but holds none. */
export function holdsTests(path: string, roleOf: RoleOf): boolean {
  return roleOf(path)?.role === "mixed" && isCode(path) && !/(^|\/)setup\.py$|\.gradle\.kts$/.test(path);
}
