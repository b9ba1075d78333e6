import { type Family, FIELD_NAMES, type Fields, presentFields, type SpotCheck } from "../../domain/family.js";
import type { Task } from "../../domain/task.js";
import { readTable } from "../../formats/table/read-table.js";
import { forSpreadsheets } from "../../formats/table/write-csv.js";
import { shownDigest } from "./agreement.js";
import { pointsFor } from "./rubric.js";

/** One family for a person to mark. The judge's marks are not on it. */
export interface Card {
  family: string;
  shown: string;
  text: string;
  points: { name: string; question: string }[];
}

export function cardOf(family: Family, task: Task): Card {
  const listed = (fields: Fields): string[] =>
    presentFields(fields).map(
      (field) =>
        `${field} (${FIELD_NAMES[field]}${family.written.includes(field) ? ", written" : ""}): ${fields[field]}`,
    );
  const text = [
    `The request (\`git diff ${task.base.slice(0, 10)} ${task.commit.slice(0, 10)}\` shows its change):\n${task.request}`,
    [`Split as a ${family.type}:`, ...listed(family.fields)].join("\n"),
    ...Object.entries(family.styled).map(([style, fields]) =>
      [`Reworded in the ${style} style:`, ...listed(fields)].join("\n"),
    ),
  ];
  const points = pointsFor(family)
    .filter(({ name }) => family.marks?.some(({ point }) => point === name))
    .map(({ name, question }) => ({ name, question }));
  return { family: family.id, shown: shownDigest(family), text: text.join("\n\n"), points };
}

const COLUMNS = ["check", "question", "answer", "family"];

/** A row for each point, for a spreadsheet. The colons keep one from taking a hash for a number. */
export function sheetOf(cards: Card[]): string {
  const rows = cards.flatMap(({ family, shown, text, points }) =>
    points.map(({ name, question }, at) => [
      `${name}:${shown}:${family}`,
      question,
      "",
      at === 0 ? text : "",
    ]),
  );
  return forSpreadsheets([COLUMNS, ...rows]);
}

/** Rows with no answer are passed over. */
export async function readSheet(file: string, directory: string, cards: Card[]): Promise<SpotCheck[]> {
  const table = await readTable(file, { directory, expected: COLUMNS });
  const key = table.require(["check"]);
  const answer = table.require(["answer"]);
  const checks = new Map<string, SpotCheck>();
  for (const row of table.rows.filter((each) => answer.optional(each) !== undefined)) {
    const [point = "", shown = "", ...id] = key.required(row).split(":");
    const family = id.join(":");
    const card = cards.find((one) => one.family === family && one.shown === shown);
    if (!card?.points.some(({ name }) => name === point))
      throw key.problem(
        row,
        "is no point of a family as it stands now",
        "The family may have been built again. Delete its rows, or write a new sheet.",
      );
    const passed = /^(y|yes|true|pass(ed)?|1(\.0)?)$/i.test(answer.text(row));
    if (!passed && !/^(n|no|false|fail(ed)?|0(\.0)?)$/i.test(answer.text(row)))
      throw answer.problem(row, "is no answer", "Write yes or no, or leave it empty.");
    const earlier = checks.get(family)?.marks.filter((mark) => mark.point !== point) ?? [];
    checks.set(family, { family, shown, marks: [...earlier, { point, passed }] });
  }
  return [...checks.values()];
}
