import semver from "semver";
import type { AskedVersion } from "../domain/recipe.js";
import type { Runtime } from "./runtime.js";

/** A version that a project asks for, as a semver range. A pin names one release or series; any other is a limit. */
export interface Wish extends AskedVersion {
  range: string;
  isPin: boolean;
}

/** Rust's nightly builds, which a pin of `nightly` alone is given. */
const NIGHTLY = "nightly";

/** Those that can be met, in order. A word such as `stable` asks for nothing in particular. */
export function wishesAmong(asked: AskedVersion[], runtime: Runtime): Wish[] {
  return asked.flatMap((one) => {
    const version = (runtime.plain?.(one.version) ?? one.version).trim();
    if (version.startsWith(NIGHTLY)) return { ...one, range: NIGHTLY, isPin: true };
    const pin = /^=*\s*v?(\d+(\.\d+){0,2})[^|<>]*$/.exec(version.replace(/ - .*/, "|"))?.[1];
    const range = semver.validRange(pin ?? fromPep440(version));
    if (!range || range === "*" || !semver.intersects(range, `>=${runtime.oldest}`)) return [];
    return { ...one, range, isPin: pin !== undefined && pin.split(".").length >= runtime.seriesLength };
  });
}

function fromPep440(specifiers: string): string {
  return specifiers
    .replace(/!=\s*[\w.*]+/g, "")
    .replace(/~=\s*(\d+\.\d+\.\d+)/g, "~$1")
    .replaceAll("~=", "^")
    .replaceAll("==", "")
    .replaceAll(",", " ");
}

/** The version in what a program says of itself. */
export function versionIn(said: string, runtime: Runtime): string | undefined {
  const numbers = /\d+(\.\d+){0,2}/.exec(said)?.[0] ?? "";
  const version = semver.coerce(runtime.plain?.(numbers) ?? numbers)?.version;
  return version && said.includes(`-${NIGHTLY}`) ? `${version}-${NIGHTLY}` : version;
}

export function meets(version: string, { range }: Wish): boolean {
  return range === NIGHTLY ? version.endsWith(NIGHTLY) : semver.satisfies(version, range);
}

export function isAllowed(version: string, wishes: Wish[]): boolean {
  return wishes.every((wish) => wish.isPin || meets(version.replace(/-.*/, ""), wish));
}

/** Whether it is the best-founded version, or another cell of the same matrix. */
export function isAsked(version: string, wishes: Wish[]): boolean {
  const [first] = wishes;
  if (!first?.isPin) return isAllowed(version, wishes);
  return wishes.some((wish) => wish.isPin && wish.source === first.source && meets(version, wish));
}

/** The least version that would do. Undefined for a nightly build. */
export function targetOf(wishes: Wish[], runtime: Runtime): string | undefined {
  const [first] = wishes;
  if (first?.range === NIGHTLY) return undefined;
  const ranges = (first?.isPin ? [first] : wishes.filter(({ isPin }) => !isPin)).map(({ range }) => range);
  const least = [...ranges, `>=${runtime.oldest}`].flatMap(
    (range) => semver.minVersion(range)?.version ?? [],
  );
  return semver.rsort(least)[0];
}

export function seriesOf(version: string, runtime: Runtime): string {
  return version.split(".").slice(0, runtime.seriesLength).join(".");
}

/** The one that was asked for, or else another release of its series. */
export function bestAmong<One extends { version: string }>(
  all: One[],
  wishes: Wish[],
  runtime: Runtime,
): One | undefined {
  const target = targetOf(wishes, runtime);
  const near = nearestFirst(all, wishes, runtime);
  const isAlike = ({ version }: One): boolean =>
    target !== undefined &&
    seriesOf(version, runtime) === seriesOf(target, runtime) &&
    isAllowed(version, wishes);
  return near.find(({ version }) => isAsked(version, wishes)) ?? near.find(isAlike);
}

/** By the distance of their series from the target's, and then the newest first. */
export function nearestFirst<One extends { version: string }>(
  all: One[],
  wishes: Wish[],
  runtime: Runtime,
): One[] {
  const rank = (version: string): number =>
    semver.major(version) * 1000 + (runtime.seriesLength === 2 ? semver.minor(version) : 0);
  const target = targetOf(wishes, runtime);
  const distance = ({ version }: One): number => (target ? Math.abs(rank(version) - rank(target)) : 0);
  const wantsNightly = wishes.some(({ range }) => range === NIGHTLY);
  return all
    .filter(({ version }) => semver.valid(version) && (wantsNightly || !semver.prerelease(version)))
    .filter(({ version }) => semver.gte(version, runtime.oldest))
    .sort((a, b) => distance(a) - distance(b) || semver.rcompare(a.version, b.version));
}

/** The limit that a log shows the project, or one of its dependencies, to have. */
export function neededIn(log: string, runtime: Runtime): AskedVersion | undefined {
  const least = runtime.neededIn?.exec(log)?.slice(1).find(Boolean);
  return least === undefined ? undefined : { version: `>=${least}`, source: "the install" };
}
