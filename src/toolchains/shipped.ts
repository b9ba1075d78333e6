import { posix } from "node:path";
import { remember } from "../domain/remember.js";
import type { Snapshot } from "../git/snapshot.js";
import { isAside, isCode, isTooling } from "./file-kinds.js";
import { foldersAbove, pathsWithin } from "./folders.js";
import { languageOf } from "./registry.js";
import type { RoleOf } from "./roles.js";

/** A name that says "for tests", where `test` or `spec` alone may be a subject like any other. */
const HELPER = /fixture|snapshot|test[-_]?(data|cases|util|helper)/i;

/**
 * Those of `paths` that are named as tests and are the product's all the same: the runner would not collect them, and
 * the product loads them or users get them.
 */
export async function shippedAmong(paths: string[], tree: Snapshot, roleOf: RoleOf): Promise<string[]> {
  const product = new Product(tree, roleOf);
  const answers = await Promise.all(paths.map((path) => product.ships(path)));
  return paths.filter((_, at) => answers[at]);
}

/** The roles, with each of `paths` taken as if it had an ordinary name. */
export function asProduct(paths: Iterable<string>, roleOf: RoleOf): RoleOf {
  const shipped = new Set(paths);
  return (path) => roleOf(shipped.has(path) ? `src/code${posix.extname(path)}` : path);
}

/** The outermost folder whose name makes the file a test. Undefined where only its own name does. */
export function testFolderOf(path: string, roleOf: RoleOf): string | undefined {
  const ordinary = `code${posix.extname(path)}`;
  if (roleOf(ordinary)?.role === "test") return undefined;
  return foldersAbove(path).findLast((folder) => roleOf(posix.join(folder, ordinary))?.role === "test");
}

export async function isCollected(path: string, tree: Snapshot): Promise<boolean> {
  return languageOf(path)?.shipping.isCollected(path, (await tree.read(path)) ?? "", tree) ?? false;
}

class Product {
  private readonly foldersOfTests = new Map<string, Promise<boolean>>();
  private readonly mentions = new Map<string, Promise<string[]>>();
  private readonly contents = new Map<string, Promise<string[]>>();
  private loaded: Promise<Set<string>> | undefined;

  constructor(
    private readonly tree: Snapshot,
    private readonly roleOf: RoleOf,
  ) {}

  async ships(path: string): Promise<boolean> {
    if (!this.isNamedAsTest(path) || (await isCollected(path, this.tree))) return false;
    this.loaded ??= this.findLoaded();
    if ((await this.loaded).has(path)) return true;
    const folder = testFolderOf(path, this.roleOf);
    return !isCode(path) && folder !== undefined && (await this.isRead(path, folder));
  }

  /** A glob of the user's, or of the runner's configuration, is no guess, and stands. */
  private isNamedAsTest(path: string): boolean {
    const role = this.roleOf(path);
    return this.tree.files.has(path) && role?.role === "test" && role.toolchain !== undefined;
  }

  /** The code that is certainly the product's. */
  private sources(): string[] {
    return [...this.tree.files.keys()].filter(
      (path) =>
        languageOf(path) &&
        ["source", "mixed"].includes(this.roleOf(path)?.role ?? "") &&
        !isAside(path) &&
        !isTooling(path),
    );
  }

  /** What is named as a test, and is published or imported, at any remove, by the product. */
  private async findLoaded(): Promise<Set<string>> {
    const named = [...this.tree.files.keys()].filter((path) => this.isNamedAsTest(path));
    const collected = await Promise.all(named.map((path) => isCollected(path, this.tree)));
    const doubtful = named.filter((_, at) => !collected[at]);
    const published = await Promise.all(doubtful.map((path) => this.isPublished(path)));
    const loaded = new Set(doubtful.filter((_, at) => published[at]));
    for (let importers = [...this.sources(), ...loaded]; importers.length > 0; ) {
      const imports = new Set((await Promise.all(importers.map((path) => this.importsOf(path)))).flat());
      importers = doubtful.filter(
        (path) => !loaded.has(path) && this.namesOf(path).some((name) => imports.has(name)),
      );
      for (const path of importers) loaded.add(path);
    }
    return loaded;
  }

  private async importsOf(path: string): Promise<string[]> {
    return languageOf(path)?.shipping.importsOf(path, (await this.tree.read(path)) ?? "", this.tree) ?? [];
  }

  /** An import that is not from the root must hold the part that says test, or any `utils` would be `tests/utils`. */
  private namesOf(path: string): string[] {
    const module = languageOf(path)?.shipping.moduleOf(path) ?? path;
    const folder = testFolderOf(path, this.roleOf);
    const parts = module.split("/");
    const endings = (folder ?? module).split("/").map((_, at) => parts.slice(at).join("/"));
    return [`/${module}`, ...endings, ...(folder === undefined ? [] : [`/${posix.dirname(path)}/`])];
  }

  private async isPublished(path: string): Promise<boolean> {
    const how = await languageOf(path)?.shipping.publishes(path, this.tree);
    if (how !== "along") return how === "names";
    const folder = testFolderOf(path, this.roleOf);
    if (folder === undefined) return posix.parse(path).name === "test";
    return !HELPER.test(posix.basename(folder)) && !(await this.holdsTests(folder));
  }

  /** Data belongs to the product where its folder's code does, or where the product names both folder and file. */
  private async isRead(path: string, folder: string): Promise<boolean> {
    if (await this.holdsTests(folder)) return false;
    const loaded = await this.loaded;
    if ((await this.within(folder)).some((other) => loaded?.has(other))) return true;
    const readers = await remember(this.mentions, posix.basename(folder), async () => {
      const texts = await Promise.all(this.sources().map((source) => this.tree.read(source)));
      const name = posix.basename(folder).replace(/\W/g, "\\$&");
      const asPath = new RegExp(`["'\`/]${name}["'\`/]|embed ${name}/`);
      // Rust keeps its tests in the product's files, below the code.
      return texts
        .map((text = "") => text.replace(/#\[cfg\(test\)\].*/s, ""))
        .filter((text) => asPath.test(text));
    });
    return readers.some((text) => text.includes(posix.basename(path)));
  }

  private holdsTests(folder: string): Promise<boolean> {
    return remember(this.foldersOfTests, folder, async () => {
      const code = await this.within(folder);
      if (
        code.some(
          (path) => this.roleOf(posix.basename(path))?.role === "test" && !HELPER.test(posix.basename(path)),
        )
      )
        return true;
      return (await Promise.all(code.map((path) => isCollected(path, this.tree)))).includes(true);
    });
  }

  private within(folder: string): Promise<string[]> {
    return remember(this.contents, folder, async () => pathsWithin(folder, this.tree).filter(isCode));
  }
}
