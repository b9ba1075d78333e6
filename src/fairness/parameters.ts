import type { Part } from "./change.js";
import type { Declaration } from "./declarations.js";
import { argumentsAt, identifiersIn, namePattern } from "./source.js";

const RECEIVER = /^(&?(mut )?self|cls|this:.*|\/)$/;
const MOST_CALL_LINES = 25;
const VARIADIC = /\.\.\.|^\*/;

/** The words that a request needs, where the tests call a known function with arguments that it never took. */
export function newParameters(
  { name, parameters }: Declaration,
  earlier: Declaration[],
  tests: Part[],
): string[] {
  const before = earlier.flatMap((one) => (one.name === name && one.parameters ? [one.parameters] : []));
  if (!parameters || before.length === 0 || before.flat().some((parameter) => VARIADIC.test(parameter)))
    return [];
  const fitsOnlyNew = (
    count: number,
    {
      language: {
        syntax: { shapeOf },
      },
    }: Part,
  ): boolean =>
    shapeOf
      ? count === arity(parameters) && before.every((list) => shapeOf(list) !== shapeOf(parameters))
      : count <= arity(parameters) && before.every((list) => arity(list) < count);
  if (!tests.some((test) => callsOf(name, test).some((count) => fitsOnlyNew(count, test)))) return [];
  const known = identifiersIn(`final ${before.flat().join()}`);
  const added = parameters.flatMap(
    (parameter) => [...identifiersIn(parameter)].find((word) => !known.has(word)) ?? [],
  );
  return [name, ...added];
}

function arity(parameters: string[]): number {
  return parameters.filter((parameter) => !RECEIVER.test(parameter)).length;
}

/** How many arguments each call of `name` on the added lines has. It reads the text, since a macro's is not parsed. */
function callsOf(name: string, { added, lines }: Part): number[] {
  const call = new RegExp(`${namePattern(name)}\\(`, "g");
  return added.flatMap((line) =>
    [...line.code.matchAll(call)].flatMap((match) => {
      const code = lines.slice(line.number - 1, line.number + MOST_CALL_LINES).map((each) => each.code);
      return argumentsAt(code.join("\n"), match.index + name.length)?.length ?? [];
    }),
  );
}
