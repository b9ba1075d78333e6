import type { Flag } from "../../domain/fairness.js";
import { counted } from "../../domain/figures.js";
import { blocks, paragraph, printable, type Terminal } from "../terminal.js";

const MOST_FLAGS = 3;

const COMPLAINTS: Record<Flag["kind"], string> = {
  name: "Its tests use the new name",
  package: "Its tests run without the package",
  internal: "Its tests reach for the new private",
  message: "Its tests expect the words",
  snapshot: "A snapshot holds the new text",
  giveaway: "Its request quotes the fix's own code",
};

export function flagLines(flags: Flag[]): string[] {
  return flags.map(({ kind, value, mend }) => `${COMPLAINTS[kind]} ${JSON.stringify(value)}. ${mend}`);
}

/** The tasks that want a person's attention. */
export function attentionText(
  tasks: { id: string; dropped?: boolean | undefined; flags: Flag[]; unsolved?: boolean }[],
  terminal: Terminal,
): string {
  const live = tasks.filter(({ dropped }) => !dropped);
  const unfair = live.filter(({ flags }) => flags.length > 0);
  const unsolved = live.flatMap((task) => (task.unsolved ? task.id : []));
  const entries = unfair.map(({ id, flags }) => {
    const more = flags.length > MOST_FLAGS ? [`And ${flags.length - MOST_FLAGS} more.`] : [];
    const lines = [...flagLines(flags.slice(0, MOST_FLAGS)), ...more].join("\n");
    return `${id}\n${paragraph(printable(lines), { ...terminal, width: terminal.width - 2 }).replace(/^/gm, "  ")}`;
  });
  const heading = `${counted(unfair.length, "task is", "tasks are")} unfair. Runs leave out an unfair task unless --task names it. \`mergerate tasks edit ID\` mends one.`;
  return blocks(
    unfair.length > 0 && [paragraph(terminal.colors.bold(heading), terminal), ...entries].join("\n"),
    unsolved.length > 0 &&
      paragraph(`No agent has solved ${unsolved.join(", ")}. Check that the request says enough.`, terminal),
  );
}
