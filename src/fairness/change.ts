import type { Task } from "../domain/task.js";
import type { Repository } from "../git/repository.js";
import { isAside } from "../toolchains/file-kinds.js";
import type { Language } from "../toolchains/language.js";
import { parse } from "../toolchains/parse.js";
import { languageOf } from "../toolchains/registry.js";
import { BaseSearch } from "./base-search.js";
import { type Declaration, declarationsIn, localsIn } from "./declarations.js";
import { type FileDiff, filesOf, linesOf } from "./diff.js";
import { type Lexed, type Line, type Literal, linesAndLiterals } from "./source.js";

export type TaskChange = Pick<Task, "base" | "commit" | "fixFiles" | "testFiles">;

/** One source file's share of the fix, or of the tests. */
export interface Part {
  path: string;
  language: Language;
  isNew: boolean;
  before: string;
  /** The whole file as the change leaves it. */
  lines: Line[];
  added: Line[];
  removed: string[];
  /** Those on added lines. */
  literals: Literal[];
  /** On added lines too. */
  declared: Declaration[];
  /** The names that the file's tests declare for their own use. */
  locals: string[];
}

/** A changed file that is not source. */
export interface TextFile {
  path: string;
  added: string[];
  removed: string[];
}

export interface ReadChange {
  fix: Part[];
  /** The fix's templates and catalogues of messages. */
  templates: TextFile[];
  tests: Part[];
  /** Test data, such as a snapshot or an expected output. */
  fixtures: TextFile[];
  base: BaseSearch;
}

const LARGEST_SOURCE = 1_000_000;
const MOST_FILES = 200;
const GENERATED = /(^|\/)(dist|vendor|node_modules)\/|\.min\.js$/;
const TEMPLATE =
  /\.(html?|jinja2?|j2|njk|hbs|ejs|mustache|liquid|tmpl|gohtml|ftl|vue|svelte|properties|po)$|(^|\/)(templates?|locales?|i18n|lang|messages|translations)\/.*\.(txt|json|ya?ml|toml|xml)$/;

export async function readChange(change: TaskChange, repository: Repository): Promise<ReadChange> {
  const product = change.fixFiles
    .filter((path) => (languageOf(path) || TEMPLATE.test(path)) && !isAside(path) && !GENERATED.test(path))
    .slice(0, MOST_FILES);
  const tests = change.testFiles.slice(0, MOST_FILES);
  const diff = await repository.diff(change.base, change.commit, [...new Set([...product, ...tests])]);
  const files = filesOf(diff.toString());
  const sources = await Promise.all(files.map((file) => readSource(file, change, repository)));
  const parts = await Promise.all(
    sources
      .filter((source) => source !== undefined)
      .map((source) => divide(source, product.includes(source.file.path), tests.includes(source.file.path))),
  );
  const texts = files.filter(({ path }) => !languageOf(path)).map(textFileOf);
  return {
    fix: parts.flatMap(({ fix }) => fix ?? []),
    templates: texts.filter(({ path }) => product.includes(path)),
    tests: parts.flatMap(({ test }) => test ?? []),
    fixtures: texts.filter(({ path }) => !product.includes(path)),
    base: new BaseSearch(repository, change.base),
  };
}

interface Source {
  file: FileDiff;
  language: Language;
  before: string;
  after: string;
}

async function readSource(
  file: FileDiff,
  { base, commit }: TaskChange,
  repository: Repository,
): Promise<Source | undefined> {
  const language = languageOf(file.path);
  if (!language || file.lines.length === 0 || file.path.includes("\n")) return undefined;
  const [before, after] = await Promise.all([
    file.isNew ? "" : repository.texts.read(`${base}:${file.path}`),
    file.isDeleted ? "" : repository.texts.read(`${commit}:${file.path}`),
  ]);
  return Math.max(before.length, after.length) > LARGEST_SOURCE
    ? undefined
    : { file, language, before, after };
}

function textFileOf(file: FileDiff): TextFile {
  return { path: file.path, added: linesOf([file], "added"), removed: linesOf([file], "removed") };
}

/** In Rust one file can hold both a fix and its tests. */
async function divide(
  { file, language, before, after }: Source,
  inFix: boolean,
  inTests: boolean,
): Promise<{ fix: Part | undefined; test: Part | undefined }> {
  const { declared, locals, ...lexed } = await parse(file.path, after, language.syntax, (parsed) => ({
    ...linesAndLiterals(after, parsed),
    declared: inFix ? declarationsIn(parsed, language.syntax) : [],
    locals: localsIn(parsed),
  }));
  const inline = inFix ? language.syntax.testLines?.(after) : undefined;
  const isTest = (number: number): boolean => inline?.has(number) ?? inTests;
  const added = file.lines.flatMap(({ kind, number }) => (kind === "added" ? number : []));
  const partOf = (numbers: Set<number>): Part => ({
    path: file.path,
    language,
    isNew: file.isNew,
    before,
    removed: linesOf([file], "removed"),
    ...within(lexed, numbers),
    declared: declared.filter(({ line }) => numbers.has(line)),
    locals: locals.flatMap(({ name, line }) => (isTest(line) ? name : [])),
  });
  // What the product declares in the same file must not pass for the tests' own.
  const testLines = lexed.lines.map((line) => (isTest(line.number) ? line : { ...line, code: "" }));
  return {
    fix: inFix ? partOf(new Set(added.filter((number) => !isTest(number)))) : undefined,
    test:
      inTests || added.some(isTest)
        ? { ...partOf(new Set(added.filter(isTest))), lines: testLines }
        : undefined,
  };
}

function within(
  { lines, literals }: Lexed,
  numbers: Set<number>,
): Pick<Part, "lines" | "added" | "literals"> {
  const addedLines = ({ text, first }: Literal): string[] =>
    text.split("\n").filter((_, at) => numbers.has(first + at));
  return {
    lines,
    added: lines.filter(({ number }) => numbers.has(number)),
    literals: literals
      .map((literal) => ({ ...literal, text: addedLines(literal).join("\n") }))
      .filter(({ text }) => text !== ""),
  };
}
