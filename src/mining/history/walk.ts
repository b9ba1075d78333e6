import { execa } from "execa";
import { GitError, gitEnvironment } from "../../git/git.js";
import type { Repository } from "../../git/repository.js";
import type { ChangedFile } from "../split.js";
import { changedFile } from "./changes.js";

/** A commit on the first-parent line, with its change against that parent. */
export interface Landed {
  commit: string;
  parents: string[];
  /** ISO 8601. A rebase renews `date` and keeps `authoredAt`. */
  date: string;
  authoredAt: string;
  author: string;
  committer: string;
  message: string;
  files: ChangedFile[];
}

const FIELDS = ["%H", "%P", "%cI", "%aI", "%ae", "%ce", "%B"];
/** Spelled out, since the user's git configuration may change any of these. */
const LOG = [
  "log",
  "--first-parent",
  "--diff-merges=first-parent",
  "--raw",
  "-z",
  "--no-abbrev",
  "--no-renames",
  "--no-show-signature",
  "--no-notes",
  "--no-color",
  "--no-relative",
  "--encoding=UTF-8",
  "--ignore-submodules=none",
  `--format=${FIELDS.join("%x00")}`,
];

/** Newest first. The log is streamed, so memory does not grow with the history, and stopping early stops git. */
export async function* walk(repository: Repository, revisions: string[]): AsyncGenerator<Landed> {
  let header: string[] = [];
  let files: ChangedFile[] = [];
  let entry: string | undefined;
  for await (const fields of outputFields(repository, [...LOG, ...revisions, "--"])) {
    for (const field of fields) {
      if (header.length < FIELDS.length) header.push(field);
      else if (entry !== undefined) {
        files.push(changedFile(entry, field));
        entry = undefined;
      } else if (/^\n?:/.test(field)) entry = field;
      else {
        yield landed(header, files);
        header = [field];
        files = [];
      }
    }
  }
  if (header.length === FIELDS.length) yield landed(header, files);
}

function landed(header: string[], files: ChangedFile[]): Landed {
  const [commit = "", parents = "", date = "", authoredAt = "", author = "", committer = "", message = ""] =
    header;
  return {
    commit,
    parents: parents.split(" ").filter(Boolean),
    date,
    authoredAt,
    author,
    committer,
    message,
    files,
  };
}

async function* outputFields(repository: Repository, args: string[]): AsyncGenerator<string[]> {
  const git = execa("git", args, {
    cwd: repository.root,
    env: gitEnvironment({ GIT_FLUSH: "0" }),
    extendEnv: false,
    stdin: "ignore",
    buffer: { stdout: false },
    reject: false,
  });
  try {
    let rest = "";
    for await (const chunk of git.stdout.setEncoding("utf8")) {
      const fields = (rest + chunk).split("\0");
      rest = fields.pop() ?? "";
      yield fields;
    }
    const { failed, stderr } = await git;
    if (failed) throw new GitError(`git log failed: ${stderr}`);
  } finally {
    git.kill();
  }
}
