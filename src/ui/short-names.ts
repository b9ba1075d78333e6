import { groupBy } from "../domain/group-by.js";

const KEPT_BEFORE_DIFFERENCE = 3;

/** Names cut to fit. Those that would read alike lose what they share instead, and failing that are numbered. */
export function shortNames(names: string[], fits: (text: string) => boolean): string[] {
  const cut = (name: string, suffix = ""): string => {
    if (!suffix && fits(name)) return name;
    const all = [...name];
    let kept = 1;
    for (let step = 128; step >= 1; step /= 2)
      if (kept + step <= all.length && fits(`${all.slice(0, kept + step).join("")}…${suffix}`)) kept += step;
    const letters = all.slice(0, kept);
    // A cut may have taken the end of a right-to-left name's isolation.
    return `${letters.join("")}${letters[0] === "\u2068" ? "\u2069" : ""}…${suffix}`;
  };
  const shown = new Map(names.map((name) => [name, cut(name)]));
  const clashes = (): [string, string[]][] =>
    [...groupBy(shown.keys(), (name) => shown.get(name))].filter(([, alike]) => alike.length > 1);
  for (const [stub, alike] of clashes()) {
    const letters = alike.map((name) => [...name]);
    const [first = []] = letters;
    const shared = first.findIndex((letter, at) => letters.some((other) => other[at] !== letter));
    const from = Math.max(0, (shared < 0 ? first.length : shared) - KEPT_BEFORE_DIFFERENCE);
    const head = first.slice(0, [...stub].length / 3).join("");
    for (const name of alike) shown.set(name, cut(`${head}…${[...name].slice(from).join("")}`));
  }
  for (const [stub, alike] of clashes())
    for (const [at, name] of alike.entries()) shown.set(name, cut(stub, `${at + 1}`));
  return names.map((name) => shown.get(name) ?? name);
}
