import type { ChangeType } from "../../domain/task.js";
import { nulSeparated } from "../../git/git.js";
import type { Repository } from "../../git/repository.js";
import type { Candidate } from "../history/candidates.js";
import { MERGE_SUBJECT } from "../history/merges.js";
import type { Landed } from "../history/walk.js";
import { cleanRequest } from "./clean.js";

const MOST_BRANCH_COMMITS = 10;
const BUG =
  /\b(fix(e[sd]|ing)?|bug(fix)?|hotfix|crash(es)?|regression|prevent|avoid|correct(ly)?|handle|don'?t|do not)\b/i;
const FEATURE =
  /\b(feat(ure)?|add(s|ed)?|support|implement(s|ed)?|introduce[sd]?|allow|new|expose|enable)\b/i;

/** What people wrote about the change, oldest first and as they wrote it. A merge adds its branch's messages. */
export async function messagesOf({ commits }: Candidate, repository: Repository): Promise<string[]> {
  const fixes = commits.filter(({ split }) => split.code.length > 0);
  const messages: string[] = [];
  for (const commit of (fixes.length > 0 ? fixes : commits).toReversed())
    messages.push(commit.message, ...(await branchMessages(commit, repository)));
  return messages;
}

export function requestFrom(messages: string[]): string {
  const texts = messages.map((message) => cleanRequest(message.replace(MERGE_SUBJECT, "")));
  const distinct = [...new Set(texts)].filter(Boolean);
  return distinct
    .filter((text, at) => !distinct.slice(0, at).some((earlier) => earlier.includes(text)))
    .join("\n\n");
}

export function titleOf(text: string): string {
  return text.trimStart().split("\n", 1)[0] ?? "";
}

/** By the first telling word of the title, so "fix: add a check" is a bug and "Add a fix option" a feature. */
export function typeOf(message: string): ChangeType | undefined {
  const title = titleOf(message.replace(MERGE_SUBJECT, ""));
  const bug = title.search(BUG);
  const feature = title.search(FEATURE);
  if (bug >= 0 && (feature < 0 || bug < feature)) return "bug";
  return feature >= 0 ? "feature" : undefined;
}

async function branchMessages({ parents, message }: Landed, repository: Repository): Promise<string[]> {
  const [trunk, branch] = parents;
  const hasDescription = message.replace(MERGE_SUBJECT, "").trim().includes("\n");
  if (!branch || hasDescription) return [];
  const log = [
    "log",
    "-z",
    "--no-merges",
    "--no-show-signature",
    "--no-notes",
    "--encoding=UTF-8",
    "--format=%B",
  ];
  return nulSeparated(await repository.git([...log, "--reverse", `${trunk}..${branch}`, "--"])).slice(
    0,
    MOST_BRANCH_COMMITS,
  );
}
