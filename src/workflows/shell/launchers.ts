import { posix } from "node:path";

/** Programs that only start another, each with those of its flags that take a value. */
const LAUNCHERS: [start: RegExp, valued?: RegExp][] = [
  [
    /^(uv|poetry|pipenv|pdm|rye|pixi|pipx) run$|^uvx$/,
    /^(-p|--(python|from|spec|with\S*|extra|(only-|no-)?group|package|project|directory|env-file))$/,
  ],
  [/^(npx|bunx|pnpx|(npm|pnpm|yarn|bundle|mise) exec|bun x)$/, /^(-p|--package)$/],
  [/^coverage run$/, /^--(source|rcfile|omit|include|data-file|concurrency|context)$/],
  [/^(nyc|c8)$/, /^(-[rxn]|--(reporter|exclude|include|lines|branches|functions|statements))$/],
  [/^(python[\d.]*|php)$/, /^-[WXd]$/],
  [/^sudo$/, /^-[ug]$/],
  [/^timeout \d\S*$/],
  [/^(env|cross-env|exec|time|nice|xvfb-run)$/, /^-[uns]$/],
];

/** How many of the first words only launch the rest. Our environments have the rest on PATH already. */
export function launcherLength(words: string[]): number {
  const [program = "", second = ""] = words;
  const name = posix.basename(program);
  const lengthOf = (start: RegExp): number =>
    start.test(`${name} ${second}`) ? 2 : Number(start.test(name));
  const [start, valued] = LAUNCHERS.find(([pattern]) => lengthOf(pattern) > 0) ?? [];
  if (!start) return 0;
  let length = lengthOf(start);
  while (words[length]?.startsWith("-")) {
    const flag = words[length] ?? "";
    if (flag === "-c" || flag === "-") return 0;
    length += valued?.test(flag) ? 2 : 1;
  }
  return length < words.length ? length : 0;
}

/** The value of the first of these flags, given as the next word or after `=`. */
export function flagValue(words: string[], flags: RegExp): string | undefined {
  return flagValues(words, flags)[0];
}

export function flagValues(words: string[], flags: RegExp): string[] {
  return words.flatMap((word, at) => {
    const [flag = "", value = words[at + 1]] = word.split(/=(.*)/s);
    return flags.test(flag) && value !== undefined ? [value] : [];
  });
}

/** The words that are neither flags nor the values of `valued` flags, up to the `most`th, and all words after that. */
export function operands(
  words: string[],
  valued: RegExp,
  most = words.length,
): { found: string[]; rest: string[] } {
  const found: string[] = [];
  let at = 0;
  for (; at < words.length && found.length < most; at++) {
    const word = words[at] ?? "";
    if (valued.test(word)) at++;
    else if (!word.startsWith("-")) found.push(word);
  }
  return { found, rest: words.slice(at) };
}
