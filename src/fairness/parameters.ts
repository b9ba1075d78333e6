import type { Part } from "./change.js";
import { callsOf, type Declaration } from "./declarations.js";
import { identifiersIn } from "./source.js";

const RECEIVER = /^(&?(mut )?self|cls|this:.*|\/)$/;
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
  const fitsOnlyNew = (count: number, { language: { shapeOf } }: Part): boolean =>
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
