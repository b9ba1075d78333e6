/** A condition of `cfg`: an option such as `test` or `feature = "std"`, or `all`, `any` or `not` of others. */
interface Condition {
  name: string;
  value?: string;
  operands: Condition[];
}

/** What has to be on for an item to be compiled and run. */
export interface Needs {
  /** It exists in tests alone. */
  test: boolean;
  features: string[];
}

const TOKEN = /"[^"]*"|\w+|[(),]/g;
const ATTRIBUTE = /#[\s!]*\[\s*(cfg(?:_attr)?\s*\([^[\]]*)\]/g;

/** Reads the `cfg` attributes in an item's head, and any `cfg_attr` that makes it an ignored test. */
export function needsOf(head: string): Needs {
  const conditions = [...head.matchAll(ATTRIBUTE)].flatMap(([, text = ""]): Condition[] => {
    const attribute = parseCondition(text);
    if (attribute?.name === "cfg") return attribute.operands;
    const ignores = attribute?.operands[1]?.name === "ignore";
    return ignores ? [{ name: "not", operands: attribute.operands.slice(0, 1) }] : [];
  });
  return {
    test: conditions.some(requiresTest),
    features: conditions.flatMap((condition) => featuresToMake(condition, true)),
  };
}

function parseCondition(text: string): Condition | undefined {
  const top: Condition = { name: "", operands: [] };
  const open = [top];
  for (const token of text.match(TOKEN) ?? []) {
    const siblings = (open.at(-1) ?? top).operands;
    const last = siblings.at(-1);
    if (/^\w/.test(token)) siblings.push({ name: token, operands: [] });
    else if (token === ")") open.pop();
    else if (token === "(" && last) open.push(last);
    else if (token.startsWith('"') && last) last.value = token.slice(1, -1);
  }
  return top.operands[0];
}

function requiresTest({ name, operands }: Condition): boolean {
  return name === "test" || (name === "all" && operands.some(requiresTest));
}

/** The features to turn on so that the condition comes out as wanted. Of alternatives, the first that names any. */
function featuresToMake({ name, value, operands }: Condition, wanted: boolean): string[] {
  if (name === "feature") return wanted && value !== undefined ? [value] : [];
  if (name === "not") return operands.flatMap((operand) => featuresToMake(operand, !wanted));
  const each = operands.map((operand) => featuresToMake(operand, wanted));
  const needsEvery = name === (wanted ? "all" : "any");
  return needsEvery ? each.flat() : (each.find((features) => features.length > 0) ?? []);
}
