import { posix } from "node:path";
import type { StatedRuntime, StatedService } from "../../domain/stated.js";
import type { Snapshot } from "../../git/snapshot.js";
import { runtimeNamed, runtimesInFile, statedVersion } from "../runtimes.js";
import { serviceKindIn } from "../services.js";

/** A step that uses somebody else's action. We never run one, and read what its name and inputs ask for. */
export interface Action {
  /** `owner/name`, in lower case. */
  name: string;
  ref: string;
  inputs: Record<string, string>;
  source: string;
}

/** Actions name these inputs alike: `node-version`, `go-version-file`, `toolchain`. */
export async function runtimesOf(
  { name, ref, inputs, source }: Action,
  tree: Snapshot,
): Promise<StatedRuntime[]> {
  if (/rust-toolchain|actions-rs\/toolchain/.test(name))
    return statedVersion("rust", inputs.toolchain ?? (/^(master|v\d)/.test(ref) ? "" : ref), source);
  const found: StatedRuntime[] = [];
  for (const [input, value] of Object.entries(inputs)) {
    const [, word = "", file] = /^(\w+)[-_]version([-_]file)?$/.exec(input) ?? [];
    const runtime = runtimeNamed(word);
    if (!runtime) continue;
    // Of several versions, the last becomes the default.
    if (!file) found.push(...statedVersion(runtime, value.trim().split("\n").at(-1), source));
    else found.push(...(await runtimesInFile(posix.normalize(value), tree, runtime)));
  }
  return found;
}

export function servicesOf({ name, inputs, source }: Action): StatedService[] {
  const kind = serviceKindIn(name.split("/")[1] ?? "");
  if (!kind) return [];
  const input = (pattern: RegExp): string | undefined =>
    Object.entries(inputs).find(([key]) => pattern.test(key))?.[1] || undefined;
  const version = input(/version$/i);
  return [
    {
      kind,
      image: version && `${kind === "mongodb" ? "mongo" : kind}:${version}`,
      user: input(/user(name)?$/i),
      password: input(/(?<!root.)password$/i),
      rootPassword: input(/root.password$/i),
      database: input(/(\b|_)(db|database)(.?name)?$/i),
      port: Number(input(/(?<!container.)port$/i)) || undefined,
      source,
    },
  ];
}

/** The shell text of an action that only wraps a command, as those that retry one or give it a display do. */
export function scriptOf({ name, inputs }: Action): string {
  if (name === "actions-rs/cargo") return `cargo ${inputs.command ?? ""} ${inputs.args ?? ""}`;
  if (/gradle/.test(name)) return inputs.arguments ? `gradle ${inputs.arguments}` : "";
  if (/apt/.test(name) && inputs.packages) return `apt-get install ${inputs.packages.replace(/\s+/g, " ")}`;
  return /retry|xvfb|headless/.test(name) ? (inputs.command ?? inputs.run ?? "") : "";
}
