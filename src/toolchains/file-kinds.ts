const CODE =
  /\.([cm]?[jt]sx?|coffee|vue|svelte|astro|pyi?|pyx|go|rs|java|kts?|scala|groovy|clj[sc]?|rb|php|cs|fs|swift|dart|exs?|erl|hs|ml|lua|p[lm]|r|jl|zig|nim|c|cc|cpp|cxx|h|hpp|mm?|sh|bash|tcl)$/i;
const ASIDE = [
  /\.(mdx?|markdown|rst|adoc|png|jpe?g|gif|svg|ico)$/i,
  /(^|\/)(licen[cs]e|copying|notice|authors|contributors|changes|changelog|history|news|readme|codeowners)(\.txt)?$/i,
  /^(docs?|website|examples?|bench(marks?)?)\//i,
  // Hidden files and folders.
  /(^|\/)\.[^/]/,
];

/** Folders of what tests share, by any language's custom. */
export const TEST_SUPPORT = /(^|\/)(tests?|fixtures?|test[-_]?(data|cases|utils?|helpers?))\//;

/** Program text, in any language. */
export function isCode(path: string): boolean {
  return CODE.test(path);
}

/** Documentation, examples and the settings of tools: a change to these alone fixes nothing. */
export function isAside(path: string): boolean {
  return ASIDE.some((pattern) => pattern.test(path));
}

export function isLockfile(path: string): boolean {
  return /(\.lockb?|\.lockfile|-lock\.(json|yaml)|npm-shrinkwrap\.json|go\.sum)$/.test(path);
}

const TOOLING =
  /(^|[/._-])(tests?|testing|specs?|e2e|cypress|mocks?|stories|bench(es|marks?)?|fuzz|examples?)[/._-]|\.conf(ig)?\.|(grunt|gulp)file\./i;
/** Deeper down, `tools` is as often a part of the product, and so is anything under `src`. */
const SCRIPTS = /^(tools?|hack)\/|^(?!(.*\/)?src\/)(.*\/)?scripts?\//i;

/** Code that only developers run: scripts, stories, mocks and the settings of tools. */
export function isTooling(path: string): boolean {
  return TOOLING.test(path) || SCRIPTS.test(path);
}
