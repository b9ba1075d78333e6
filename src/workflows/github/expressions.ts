import { data, Evaluator, Lexer, Parser } from "@actions/expressions";
import { INSIDE } from "../../domain/inside.js";
import { isRecord } from "../../domain/is-record.js";
import { LONGEST_VALUE, textOf } from "../documents.js";

export type Contexts = Record<string, unknown>;

/** A pull request from a fork, on Linux: the run that tests a change and is given no secrets. */
export const PULL_REQUEST: Contexts = {
  github: { event_name: "pull_request", ref: "refs/pull/1/merge", workspace: INSIDE.workspace },
  runner: { os: "Linux", arch: "X64", temp: "/tmp" },
  ...Object.fromEntries(
    ["env", "inputs", "job", "matrix", "needs", "secrets", "steps", "strategy", "vars"].map((name) => [
      name,
      {},
    ]),
  ),
};

const FUNCTIONS = Object.entries({
  always: true,
  success: true,
  failure: false,
  cancelled: false,
  hashfiles: "",
}).map(([name, value]) => ({ name, minArgs: 0, maxArgs: 255, call: () => asData(value) }));
const EXPRESSION = /\$\{\{((?:'[^']*'|[^'])*?)\}\}/g;
/** What only a real run knows. Steps that depend on it usually run. */
const UNKNOWABLE = /\b(needs|steps|vars)\.|github\.(repository|actor)/;

/** Null where GitHub would stop with an error. */
function evaluate(expression: string, contexts: Contexts): unknown {
  try {
    const tree = new Parser(new Lexer(expression).lex().tokens, Object.keys(contexts), FUNCTIONS).parse();
    const functions = new Map(FUNCTIONS.map((one) => [one.name, one]));
    const result = new Evaluator(tree, asData(contexts) as data.Dictionary, functions).evaluate();
    return JSON.parse(JSON.stringify(result, data.replacer));
  } catch {
    return null;
  }
}

function asData(value: unknown): data.ExpressionData {
  return JSON.parse(JSON.stringify(value), data.reviver);
}

/** The value with every `${{ }}` in it evaluated. One that is the whole of a string may give a list or a table. */
export function evaluated(value: unknown, contexts: Contexts): unknown {
  if (Array.isArray(value)) return value.map((item) => evaluated(item, contexts));
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, evaluated(item, contexts)]));
  if (typeof value !== "string") return value;
  const [first] = value.matchAll(EXPRESSION);
  if (first?.[0] === value.trim()) return evaluate(first[1] ?? "", contexts);
  return value.replace(EXPRESSION, (_all, expression: string) =>
    textOf(evaluate(expression, contexts)).slice(0, LONGEST_VALUE),
  );
}

/** Whether an `if` lets its step run. */
export function holds(condition: unknown, contexts: Contexts): boolean {
  if (typeof condition !== "string") return condition !== false;
  const expression = condition.replace(EXPRESSION, "$1");
  return UNKNOWABLE.test(expression) || Boolean(evaluate(expression, contexts));
}

export function namesSecret(value: unknown): boolean {
  return [...textOf(value).matchAll(EXPRESSION)].some(([all]) => /\bsecrets\b|github\.token/i.test(all));
}
