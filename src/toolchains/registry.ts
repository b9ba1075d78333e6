import type { DependencySet } from "../domain/recipe.js";
import type { Stated } from "../domain/stated.js";
import { named } from "../domain/unknown-name.js";
import { check } from "./checks.js";
import { configured } from "./configured/configured.js";
import { go } from "./go/go.js";
import { javascript } from "./javascript/javascript.js";
import { jvm } from "./jvm/jvm.js";
import type { Language } from "./language.js";
import { python } from "./python/python.js";
import type { Runtime } from "./runtime.js";
import { rust } from "./rust/rust.js";
import type { TestRunner, Toolchain } from "./toolchain.js";

export const toolchains: Toolchain[] = [javascript, python, go, rust, jvm, configured];

const runners = [check, ...toolchains.flatMap((toolchain) => toolchain.runners)];

export const runtimes: Runtime[] = toolchains.map(({ runtime }) => runtime);

export function toolchainNamed(name: string): Toolchain {
  return named("toolchain", name, toolchains);
}

/** The set, with what the commit says of its runtime's version before what its toolchain found. */
export function withStatedVersions(set: DependencySet, stated: Stated): DependencySet {
  const { name } = toolchainNamed(set.toolchain).runtime;
  const asked = stated.runtimes
    .filter((one) => one.name === name)
    .map(({ version, source }) => ({ version, source }));
  const versions = [...asked, ...(set.versions ?? [])];
  return versions.length > 0 ? { ...set, versions } : set;
}

export function runnerNamed(name: string): TestRunner {
  return named("test runner", name, runners);
}

export function languageOf(path: string): Language | undefined {
  const extension = path.slice(path.lastIndexOf(".") + 1);
  return toolchains.find(({ language }) => language?.extensions.includes(extension))?.language;
}
