import { named } from "../domain/unknown-name.js";
import { check } from "./checks.js";
import { configured } from "./configured/configured.js";
import { go } from "./go/go.js";
import { javascript } from "./javascript/javascript.js";
import { jvm } from "./jvm/jvm.js";
import type { Language } from "./language.js";
import { python } from "./python/python.js";
import { rust } from "./rust/rust.js";
import type { TestRunner, Toolchain } from "./toolchain.js";

export const toolchains: Toolchain[] = [javascript, python, go, rust, jvm, configured];

const runners = [check, ...toolchains.flatMap((toolchain) => toolchain.runners)];

export function toolchainNamed(name: string): Toolchain {
  return named("toolchain", name, toolchains);
}

export function runnerNamed(name: string): TestRunner {
  return named("test runner", name, runners);
}

export function languageOf(path: string): Language | undefined {
  const extension = path.slice(path.lastIndexOf(".") + 1);
  return toolchains.find(({ language }) => language?.extensions.includes(extension))?.language;
}
