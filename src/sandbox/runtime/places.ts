import { dirname } from "node:path";
import { shortLink } from "./short-link.js";

export interface Place {
  /** The path that callers use. */
  inside: string;
  real: string;
}

const SAFE_IN_SHELL = /^[\w@%+=./-]*$/;

/** Translates between the paths inside and the real ones, for a sandbox that cannot remap them. */
export class Places {
  /** Links that the translated paths pass through. */
  readonly links: string[];
  readonly toReal: (text: string) => string;
  readonly toInside: (text: string) => string;

  /** `usable` lists further real paths that must work under the name that an earlier box knew them by. */
  constructor(places: Place[], usable: string[]) {
    const links = new Set<string>();
    // A path may be put into a line of shell unquoted, so the part of it that would need quotes becomes a link.
    const nameOf = (real: string): string => {
      let awkward = real;
      if (SAFE_IN_SHELL.test(real)) return real;
      while (SAFE_IN_SHELL.test(awkward.slice(dirname(awkward).length))) awkward = dirname(awkward);
      const link = shortLink(awkward);
      links.add(link);
      return link + real.slice(awkward.length);
    };
    for (const path of usable) nameOf(path);
    this.toReal = replacer(places.map(({ inside, real }) => [inside, nameOf(real)]));
    this.toInside = replacer(
      places.flatMap(({ inside, real }) =>
        [real, nameOf(real), encodeURI(real)].map((name): [string, string] => [name, inside]),
      ),
    );
    this.links = [...links];
  }
}

/** Replaces each path where it stands whole or leads a longer one, but not in `packages/workspace` or `/workspace2`. */
function replacer(pairs: [from: string, to: string][]): (text: string) => string {
  const replacements = new Map(pairs);
  const choices = [...replacements.keys()]
    .sort((a, b) => b.length - a.length)
    .map((path) => path.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  const pattern = new RegExp(
    `(?<=^|[^\\w./~})*-]|file://|\\\\n)(?:${choices.join("|")})(?![\\w-]|\\.\\w)`,
    "g",
  );
  return (text) => text.replace(pattern, (path) => replacements.get(path) ?? path);
}
