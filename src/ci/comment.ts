/** GitHub refuses a comment of more than 65,536 characters. */
const MOST_CHARACTERS = 60_000;

interface Outcome {
  command: string;
  exitCode: number;
  /** Undefined if the command wrote none. */
  markdown: string | undefined;
  jobUrl: string | undefined;
}

/** A command that failed replaces the last verdict too, which would otherwise be read as today's. */
export function commentOn({ command, exitCode, markdown, jobUrl }: Outcome): string {
  const job = jobUrl ? `[the job](${jobUrl})` : "the job";
  const failure = `## \`mergerate ${command}\` did not finish\n\nIt ended with status ${exitCode}. The log of ${job} says why.`;
  const written = `Written on ${new Date().toISOString().slice(0, 10)} by ${job}.`;
  return `${shortened(markdown ?? failure).trimEnd()}\n\n<sub>${written}</sub>\n`;
}

function shortened(markdown: string): string {
  if (markdown.length <= MOST_CHARACTERS) return markdown;
  const section = markdown.lastIndexOf("\n<details>", MOST_CHARACTERS);
  const end = section > 0 ? section : markdown.lastIndexOf("\n", MOST_CHARACTERS);
  return `${markdown.slice(0, end)}\n\nThe rest is too long for a comment. \`mergerate report --html FILE\` has it all.`;
}
