import { flagsIn, nameOf, statedCalls } from "../stated-calls.js";
import { stringsAt, type Table, tableAt, valueAt } from "../toml.js";
import type { Change } from "../toolchain.js";
import { needsOf } from "./conditions.js";
import { bodyOf, itemsOf } from "./items.js";
import { needsOfFile } from "./modules.js";

const FEATURES = /^(-F|--features)$/;

/**
 * The features behind which a change's tests or its fix lie. `--all-features` would not do: features may exclude each
 * other, or need a nightly compiler.
 */
export async function featuresBehind({ paths, before, after }: Change): Promise<string[]> {
  const features = new Set<string>();
  for (const path of paths.filter((name) => name.endsWith(".rs") && after.files.has(name))) {
    const source = (await after.read(path)) ?? "";
    const earlier = (await before.read(path)) ?? "";
    // When a parent's own tests are run, no file differs, and all of each one counts.
    const unchanged = new Set(earlier === source ? [] : nestedItems(earlier));
    const whole = await needsOfFile(path, after);
    for (const feature of [...whole.features, ...featuresOfChanged(source, unchanged)]) features.add(feature);
  }
  return [...features].sort();
}

/** The optional features of that call in CI which turns on the most. Those of two calls may exclude each other. */
export function statedFeatures(change: Pick<Change, "stated">, crate: string, manifest: Table): string[] {
  const every = ["features", "dependencies"].flatMap((key) => Object.keys(tableAt(manifest, key)));
  const sets = statedCalls(change, /^cargo\b/, crate).map(({ words }) => {
    const asked = flagsIn(words, (flag) => FEATURES.test(flag)).flatMap((flag) => {
      if (nameOf(flag) === "--all-features") return every;
      return FEATURES.test(nameOf(flag)) ? flag.join(" ").split(/[ =,/]/) : [];
    });
    return optionalAmong([...new Set(asked)].sort(), manifest);
  });
  return sets.sort((a, b) => b.length - a.length)[0] ?? [];
}

/** Those of `features` that the crate has, and that are off unless asked for. */
export function optionalAmong(features: string[], manifest: Table): string[] {
  const declared = tableAt(manifest, "features");
  const byDefault = new Set(["default"]);
  for (const feature of byDefault) for (const implied of stringsAt(declared, feature)) byDefault.add(implied);
  const exists = (feature: string): boolean =>
    Object.hasOwn(declared, feature) || valueAt(manifest, "dependencies", feature, "optional") === true;
  return features.filter((feature) => exists(feature) && !byDefault.has(feature));
}

function nestedItems(source: string): string[] {
  return itemsOf(source).flatMap((item) => [item.text.trim(), ...nestedItems(bodyOf(item))]);
}

function featuresOfChanged(source: string, unchanged: Set<string>): string[] {
  return itemsOf(source)
    .filter(({ text }) => !unchanged.has(text.trim()))
    .flatMap((item) => [...needsOf(item.head).features, ...featuresOfChanged(bodyOf(item), unchanged)]);
}
