import { GitError } from "../git/git.js";
import type { Repository } from "../git/repository.js";

const COMMENT = /^\s*(\/\/|\/?\*|#(?!\[))/;

/** What an agent could find in the repository before the fix. Comments do not count: no test can rest on one. */
export class BaseSearch {
  constructor(
    private readonly repository: Repository,
    private readonly base: string,
  ) {}

  /** The lines that hold one of the names as a whole word. */
  linesNaming(names: string[], extensions: string[]): Promise<string[]> {
    return this.grep("--word-regexp", names, extensions);
  }

  /** The lines that hold one of the texts, in any letter case. */
  linesSaying(texts: string[], extensions: string[]): Promise<string[]> {
    return this.grep("--ignore-case", texts, extensions);
  }

  private async grep(mode: string, texts: string[], extensions: string[]): Promise<string[]> {
    if (texts.length === 0) return [];
    const format = ["-h", "-I", "--no-color", "--no-line-number", "--no-column"];
    const globs = [...new Set(extensions)].map((extension) => `*.${extension}`);
    const command = ["grep", ...format, "--fixed-strings", mode, "-f", "-", this.base, "--", ...globs];
    const found = await this.repository
      .git(command, [...new Set(texts)].join("\n"))
      .catch((error: unknown) => {
        // Finding nothing is a failure to git, and the only one of which it says nothing.
        if (error instanceof GitError && /exit code 1\b/.test(error.message)) return "";
        throw error;
      });
    return [...new Set(found.toString().split("\n"))].filter((line) => !COMMENT.test(line));
  }
}
