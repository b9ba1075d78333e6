const RELEASE_NOTES =
  /(?:^|\/)(?:(?:changelog|changes|history|news|releases?|release[-_]?notes|authors|contributors)(?:\.(?:md|mdx|rst|txt|adoc))|(?:\.changeset|changelog\.d|newsfragments)\/[^/]+\.(?:md|rst|txt))$/i;
const BARE = /(?:^|\/)(?:CHANGELOG|ChangeLog|CHANGES|HISTORY|NEWS|AUTHORS|CONTRIBUTORS)$/;

/** People write these, with a name and a pull request's number, and agents seldom do. */
export function isReleaseNote(path: string): boolean {
  return RELEASE_NOTES.test(path) || BARE.test(path);
}

export function isDocument(path: string): boolean {
  return /\.(?:md|mdx|rst|adoc)$|(?:^|\/)(?:readme|notes?|summary)(?:\.txt)?$/i.test(path);
}

const TOOLS =
  "claude|codex|gemini|cursor|opencode|aider|copilot|openhands|windsurf|cline|roo|kiro|qwen|goose|junie|devin|crush";
const TOOL_FILE = new RegExp(
  String.raw`(?:^|/)(?:\.(?:${TOOLS})(?:rules|ignore)?(?:[./]|$)|(?:CLAUDE|GEMINI|QWEN|AGENTS)(?:\.\w+)?\.md$|opencode\.jsonc?$|copilot-instructions\.md$|[^/]*\.traj\.json$)`,
);

/** A coding tool's settings, instructions or history, whose name and form say which tool it is. */
export function isToolFile(path: string): boolean {
  return TOOL_FILE.test(path);
}
