import type { SyntaxNode, TestExpression } from "unbash";
import { expanded, fieldsOf, type Shell, UNKNOWN } from "./shell.js";

/** Whether a comparison of variables holds. Undefined for any other command, which would have to be run. */
export function truthOf(node: SyntaxNode, shell: Shell): boolean | undefined {
  if (node.type === "CompoundList")
    return node.commands.length === 1 && node.commands[0] ? truthOf(node.commands[0], shell) : undefined;
  if (node.type === "Statement") return truthOf(node.command, shell);
  if (node.type === "TestCommand") return compared(wordsIn(node.expression, shell));
  if (node.type !== "Command" || !["[", "test"].includes(node.name?.value ?? "")) return undefined;
  const words = node.args.flatMap((word) => (word.type === "Word" ? fieldsOf(word, shell) : [UNKNOWN]));
  return compared(words.at(-1) === "]" ? words.slice(0, -1) : words);
}

function wordsIn(test: TestExpression, shell: Shell): string[] {
  if (test.type === "TestUnary") return [test.operator, expanded(test.operand, shell)];
  if (test.type !== "TestBinary" || test.right.text.includes("*")) return [UNKNOWN];
  return [expanded(test.left, shell), test.operator, expanded(test.right, shell)];
}

function compared(words: string[]): boolean | undefined {
  const [first = "", second = "", third] = words;
  if (words.length > 3 || words.some((word) => word.includes(UNKNOWN))) return undefined;
  if (words.length <= 1) return first !== "";
  if (third === undefined) return { "-n": second !== "", "-z": second === "" }[first];
  const isSame = first === third;
  return {
    "=": isSame,
    "==": isSame,
    "-eq": isSame,
    "!=": !isSame,
    "-ne": !isSame,
    "-gt": Number(first) > Number(third),
  }[second];
}
