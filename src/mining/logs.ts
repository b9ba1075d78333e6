/** Best first: a cause that a setting can mend says more than the assertion that it broke. */
const SIGNS = [
  /ECONNREFUSED|connection refused|could not connect|ENOTFOUND|EAI_AGAIN|name resolution|network is unreachable/i,
  /\bE40[134]\b|\b40[13] (Unauthorized|Forbidden)|ERR_PNPM_\w+|\bETARGET\b|\bERESOLVE\b|No matching (version|distribution)/,
  /: (command )?not found$|: bad option|ERR_UNKNOWN_|Cannot find (module|package)|No module named|Failed to (resolve|load)|is not set|must be set|environment variable/i,
  /^\W*(\w*(Error|Exception)\b|error\b|npm (error|ERR!)|panic:|fatal\b)/,
];
const LONGEST = 200;
const TAIL_LINES = 20;
const WITHOUT_FIX = "[without the fix]";

export function logOfBothSides(withFix: string, withoutFix: string): string {
  return `[with the fix]\n${withFix}\n${WITHOUT_FIX}\n${withoutFix}`;
}

/** The line of a log that best names why it failed. */
export function errorLine(log: string): string | undefined {
  const lines = linesWithFix(log).filter((line) => !line.startsWith("$ "));
  for (const sign of SIGNS) {
    const line = lines.find((text) => sign.test(text));
    if (line) return line.trim().slice(0, LONGEST);
  }
  return undefined;
}

export function logTail(log: string): string {
  return linesWithFix(log).slice(-TAIL_LINES).join("\n");
}

/** Tests are meant to fail without the fix, so that side explains nothing. */
function linesWithFix(log: string): string[] {
  const [withFix = ""] = log.split(WITHOUT_FIX);
  return withFix.trimEnd().split("\n");
}
