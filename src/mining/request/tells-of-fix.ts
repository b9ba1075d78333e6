import type { TaskChange } from "../../fairness/change.js";
import { flagsOf } from "../../fairness/flags.js";
import { quoted, SHORTEST_CODE } from "../../fairness/giveaway.js";
import type { Repository } from "../../git/repository.js";

/** What people add to an issue once they know the answer. */
const HINDSIGHT = [
  /\b(?:fixed|resolved|solved|addressed|implemented) (?:by|in|with|via)\b/i,
  /\bthe (?:fix|solution|(?:root )?cause) (?:is|was)\b/i,
  /^[#*_ \t]*(?:(?:the|update:|edit:) )?(?:fix|solution|resolution|root cause|implementation (?:plan|guide))[*_ ]*(?::|\r?$)/im,
  /^(?:diff --git |@@ -\d|```(?:diff|patch|suggestion))/m,
];

/** Whether an issue, which may have been edited since, quotes the change's code, names its commit or reports a fix. */
export async function tellsOfFix(text: string, change: TaskChange, repository: Repository): Promise<boolean> {
  // A title such as "Fix: totals are wrong" only asks for one.
  const body = text.slice(text.indexOf("\n") + 1);
  if (text.includes(change.commit.slice(0, 7)) || HINDSIGHT.some((pattern) => pattern.test(body)))
    return true;
  const { assess } = await import("../../fairness/assess.js");
  const fairness = await assess({ ...change, id: change.commit, gradedBy: "review" }, repository);
  const code = quoted(text);
  return (
    flagsOf(fairness, text).some(({ kind }) => kind === "giveaway") ||
    Object.values(fairness.added)
      .flat()
      .some((line) => line.length >= SHORTEST_CODE && code.includes(quoted(line)))
  );
}
