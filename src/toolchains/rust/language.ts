import { posix } from "node:path";
import { foldersWith } from "../folders.js";
import type { Language, Planting, Shipping } from "../language.js";
import { tomlTable, valueAt } from "../toml.js";
import { needsOf } from "./conditions.js";
import { TEST_ATTRIBUTE, TEST_MODULE } from "./inline-tests.js";
import { isInnerAttribute, itemsOf } from "./items.js";
import { CRATE_ROOT, declaredModule, modulePath } from "./modules.js";
import { roleOf } from "./roles.js";
import { syntax } from "./syntax.js";

const shipping: Shipping = {
  // A module of the product has its tests in a module of their own.
  isCollected: (_path, text) =>
    itemsOf(text).some(({ head }) =>
      isInnerAttribute(head) ? needsOf(head).test : TEST_ATTRIBUTE.test(head),
    ),
  importsOf(path, text) {
    const folder = CRATE_ROOT.test(path) ? posix.dirname(path) : modulePath(path);
    return itemsOf(text).flatMap(({ head }) => {
      const name = declaredModule(head);
      // Some projects leave `cfg(test)` off their tests.
      const isForTests = needsOf(head).test || (TEST_MODULE.test(name ?? "") && !/\bpub\b/.test(head));
      return name === undefined || isForTests ? [] : posix.join("/", folder, name);
    });
  },
  moduleOf: modulePath,
  /** A crate may itself be called `test`. One further inside a folder of tests is a fixture. */
  async publishes(path, tree) {
    const [crate] = foldersWith(["Cargo.toml"], path, tree);
    if (crate === undefined || path !== `${crate}/src/lib.rs`) return undefined;
    const manifest = tomlTable(await tree.read(`${crate}/Cargo.toml`));
    const isFixture = roleOf(posix.join(posix.dirname(crate), "code.rs")) === "test";
    return isFixture || valueAt(manifest, "package", "publish") === false ? undefined : "along";
  },
};

/** Where an item ends and a plain test begins, so that no attribute of that test becomes ours. */
const BEFORE_TEST = /(?:^|[{};])(?=(?:\s|\/\/[^\n]*\n)*#\[(?:\w+::)?test\]\s*(?:async )?fn (\w+)\(\))/g;

const planting: Planting = {
  failures: () => ["panic!()", "assert!(1 > 2)", "assert_eq!(1, 2)", "assert_ne!(1, 1)"],
  // Beside the file's own tests, the macros are those that they see.
  plant(_path, source, tests) {
    // Chosen by name, since a patch may have put the file's items in another order.
    const [place] = [...source.matchAll(BEFORE_TEST)].sort(([, a = ""], [, b = ""]) =>
      a < b ? -1 : Number(a > b),
    );
    const text = tests.map(({ name, body }) => `\n#[test]\nfn ${name}() { ${body}; }\n`).join("");
    return place && { at: place.index + place[0].length, text };
  },
};

export const language: Language = { extensions: ["rs"], syntax, shipping, planting };
