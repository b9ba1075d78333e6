import { posix } from "node:path";
import type { StatedRuntime } from "../domain/stated.js";
import type { Snapshot } from "../git/snapshot.js";
import { jsonObject } from "../toolchains/json.js";
import { tableAt, tomlTable, valueAt } from "../toolchains/toml.js";
import { listOf, textOf } from "./documents.js";

/** The names under which actions, images and version managers know each runtime. */
const RUNTIMES = Object.entries({
  node: /^node(js)?$/,
  python: /^python$/,
  go: /^go(lang)?$/,
  rust: /^rust$/,
  java: /^(java|openjdk|eclipse-temurin|amazoncorretto)$/,
  bun: /^bun$/,
  deno: /^deno$/,
  ruby: /^ruby$/,
  php: /^php$/,
  elixir: /^elixir$/,
  dotnet: /^dotnet$/,
});

type Reader = (text: string) => [runtime: string, version: unknown][];

const firstLine = (text: string): string | undefined => /^\s*([^#\s]\S*)/m.exec(text)?.[1];
const alone =
  (runtime: string): Reader =>
  (text) => [[runtime, firstLine(text)]];
const matching =
  (runtime: string, ...patterns: RegExp[]): Reader =>
  (text) =>
    patterns.map((pattern) => [runtime, pattern.exec(text)?.[1]]);
const inToml =
  (runtime: string, ...paths: string[]): Reader =>
  (text) =>
    paths.map((path) => [runtime, valueAt(tomlTable(text), ...path.split("."))]);
const mise: Reader = (text) =>
  Object.entries(tableAt(tomlTable(text), "tools")).map(([name, versions]) => {
    const [first] = listOf(versions);
    return [name, valueAt(first, "version") ?? first];
  });
const rustToolchain: Reader = (text) =>
  (text.includes("[toolchain]") ? inToml("rust", "toolchain.channel") : alone("rust"))(text);

/** Files that pin a version come before those that give a range. */
const FILES = new Map<string, Reader>([
  [".nvmrc", alone("node")],
  [".node-version", alone("node")],
  [".bun-version", alone("bun")],
  [".python-version", alone("python")],
  [".go-version", alone("go")],
  [".java-version", alone("java")],
  [".ruby-version", alone("ruby")],
  [".sdkmanrc", matching("java", /^java=(\S+)/m)],
  ["rust-toolchain.toml", rustToolchain],
  ["rust-toolchain", rustToolchain],
  ["mise.toml", mise],
  [".mise.toml", mise],
  [
    ".tool-versions",
    (text) => [...text.matchAll(/^(\w+)[ \t]+(\S+)/gm)].map(([, name = "", version]) => [name, version]),
  ],
  ["runtime.txt", matching("python", /^python-(\S+)/)],
  ["Pipfile", inToml("python", "requires.python_version")],
  [
    "package.json",
    (text) => ["volta", "engines"].flatMap((key) => Object.entries(tableAt(jsonObject(text), key))),
  ],
  ["pyproject.toml", inToml("python", "project.requires-python", "tool.poetry.dependencies.python")],
  ["setup.cfg", matching("python", /^python_requires[ \t]*=[ \t]*(.+)/m)],
  ["setup.py", matching("python", /python_requires\s*=\s*["']([^"']+)/)],
  [
    "go.mod",
    (text) => [
      ["go", /^toolchain go(\S+)/m.exec(text)?.[1]],
      ["go", atLeast(/^go (\S+)/m.exec(text)?.[1])],
    ],
  ],
  ["Cargo.toml", (text) => [["rust", atLeast(/^rust-version\s*=\s*"([^"]+)/m.exec(text)?.[1])]]],
  [
    "pom.xml",
    (text) => [
      [
        "java",
        atLeast(/<(?:java\.version|maven\.compiler\.(?:release|target))>(?:1\.)?(\d+)/.exec(text)?.[1]),
      ],
    ],
  ],
  ["build.gradle", matching("java", /JavaLanguageVersion\.of\((\d+)/)],
  ["build.gradle.kts", matching("java", /JavaLanguageVersion\.of\((\d+)/)],
]);

function atLeast(version: string | undefined): string | undefined {
  return version && `>=${version}`;
}

export function runtimeNamed(word: string): string | undefined {
  return RUNTIMES.find(([, names]) => names.test(word))?.[0];
}

/** Nothing where no version is given. */
export function statedVersion(name: string, written: unknown, source: string): StatedRuntime[] {
  const version = textOf(written)
    .trim()
    .replace(/^(v|(?!pypy)[a-z]+-)(?=\d)/, "");
  return version === "" ? [] : [{ name, version, source }];
}

/** The versions that the files of these folders ask for, in the folders' order. */
export async function runtimesInFolders(folders: string[], tree: Snapshot): Promise<StatedRuntime[]> {
  const paths = [...FILES.keys()].flatMap((name) => folders.map((folder) => posix.join(folder, name)));
  return (await Promise.all(paths.map((path) => runtimesInFile(path, tree)))).flat();
}

/** With `only`, a file of any other name is taken to hold that runtime's version alone. */
export async function runtimesInFile(path: string, tree: Snapshot, only?: string): Promise<StatedRuntime[]> {
  const text = await tree.read(path);
  if (text === undefined) return [];
  const reader = FILES.get(posix.basename(path)) ?? alone(only ?? "");
  return reader(text).flatMap(([word, version]) => {
    const name = runtimeNamed(word);
    return name && name === (only ?? name) ? statedVersion(name, version, path) : [];
  });
}

/** The version in the tag of a language's own image, such as `python:3.12-slim` or `maven:3-eclipse-temurin-21`. */
export function runtimeOfImage(image: string, source: string): StatedRuntime[] {
  const [, repository = "", tag = ""] = /([^/:]+):([^/@]+)(@.*)?$/.exec(image) ?? [];
  if (/^(maven|gradle)$/.test(repository))
    return statedVersion("java", /(?:jdk|temurin|corretto)-?(\d+)/.exec(tag)?.[1], source);
  const name = runtimeNamed(repository);
  return name ? statedVersion(name, /^\d[\d.]*/.exec(tag)?.[0], source) : [];
}
