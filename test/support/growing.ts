import { testRepository } from "./repository.js";

/** Solves every task of `growingRepository`. */
export const MEND_ALL = "sed -i 's/wrong/right/' *-values.js";

const PLACES = 12;

/** A project whose history grows by a tested fix at each `mend`. No change is like one under another name. */
export function growingRepository(name, fixes) {
  const repo = testRepository();
  let mended = 0;
  const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
  const state = () => ({
    [`${name}-values.js`]: lines(PLACES, (n) => `exports.${name}${n} = "${n < mended ? "right" : "wrong"}";`),
    "values.test.js": `const { test } = require("node:test");\nconst { equal } = require("node:assert");\ntest("loads", () => {});\n${lines(
      mended,
      (n) => `test("${name}${n}", () => equal(require("./${name}-values").${name}${n}, "right"));`,
    )}`,
  });
  const mend = (count) => {
    for (let left = count; left > 0; left--) repo.commit(`Mend ${name}${mended++}`, state());
  };
  repo.commit("Start", { "package.json": '{"scripts": {"test": "node --test"}}', ...state() });
  mend(fixes);
  return { ...repo, mend };
}
