import { InputError } from "../../domain/errors.js";
import { counted } from "../../domain/figures.js";
import type { Setup, Vote } from "../../domain/votes.js";
import { firstSpellings, spellingKey, spellingNotices } from "../names.js";
import { type Notice, warning } from "../notice.js";
import type { Column } from "../table/column.js";
import type { TableRow } from "../table/grid.js";
import { readTable } from "../table/read-table.js";
import type { Table } from "../table/table.js";
import { winnerReader } from "./winner.js";

type Role = "left" | "right" | "winner" | "prompt";

export interface VoteOptions {
  /** Where a relative path starts. */
  directory?: string | undefined;
  /** Names for columns that are not recognised by themselves. */
  columns?: { [Key in Role]?: string | undefined } | undefined;
  sheet?: string | undefined;
}

const NAMES: Record<Role, string[]> = {
  left: ["left", "model_a", "left_model", "model_1", "a"],
  right: ["right", "model_b", "right_model", "model_2", "b"],
  winner: ["winner", "vote", "choice", "preference"],
  prompt: ["prompt_id", "prompt", "question_id", "question", "task"],
};

/** Reads pairwise votes from any table, in the column layouts of LLMFAO and of Chatbot Arena. */
export async function readVotes(
  path: string,
  options: VoteOptions = {},
): Promise<{ votes: Vote[]; notices: Notice[] }> {
  const namesOf = (role: Role): string[] => (options.columns?.[role] ? [options.columns[role]] : NAMES[role]);
  const expected = (["left", "right", "winner", "prompt"] as const).flatMap(namesOf);
  const table = await readTable(path, { ...options, expected });
  const left = table.require(namesOf("left"), "--left-column");
  const right = table.require(namesOf("right"), "--right-column");
  const winnerOf = winnerReader(table, namesOf("winner"), { a: left, b: right });
  const prompt = options.columns?.prompt
    ? table.require(namesOf("prompt"), "--prompt-column")
    : table.find(NAMES.prompt);
  const setupA = setupReader(table, ["a", "left"]);
  const setupB = setupReader(table, ["b", "right"]);

  const votes: Vote[] = [];
  const blank: TableRow[] = [];
  const mirrored: TableRow[] = [];
  for (const row of table.rows) {
    const a = left.required(row);
    const b = right.required(row);
    const winner = winnerOf(row, a, b);
    if (a === b) mirrored.push(row);
    else if (winner === undefined) blank.push(row);
    else votes.push({ a, b, winner, prompt: textIn(prompt, row), setupA: setupA(row), setupB: setupB(row) });
  }
  if (votes.length === 0) {
    throw new InputError(`${table.place} holds no vote between two models.`, "Give a row for each vote.");
  }
  const notices = [
    ...leftOut(table, blank, "with no winner"),
    ...leftOut(table, mirrored, "of a model against itself"),
    ...unifySpellings(votes),
  ];
  return { votes, notices };
}

function textIn(column: Column | undefined, row: TableRow): string | undefined {
  return column?.text(row) || undefined;
}

/** "GPT-5" and "gpt-5" are one model, unless they have met. */
function unifySpellings(votes: Vote[]): Notice[] {
  const firsts = firstSpellings(new Set(votes.flatMap(({ a, b }) => [a, b])));
  if (firsts.size === 0) return [];
  const rivals = new Set(
    votes.filter(({ a, b }) => spellingKey(a) === spellingKey(b)).map(({ a }) => spellingKey(a)),
  );
  const same = new Map([...firsts].filter(([name]) => !rivals.has(spellingKey(name))));
  for (const vote of votes) {
    vote.a = same.get(vote.a) ?? vote.a;
    vote.b = same.get(vote.b) ?? vote.b;
  }
  return spellingNotices(same, "one model");
}

/** A side's own column, such as template_a or left_template, or else the one that both sides share. */
function setupReader(table: Table, side: string[]): (row: TableRow) => Setup | undefined {
  const find = (...names: string[]): Column | undefined => {
    const own = names.flatMap((name) => side.flatMap((mark) => [name + mark, mark + name]));
    return table.find([...own, ...names]);
  };
  const template = find("template", "chat_template");
  const systemPrompt = find("system_prompt");
  if (!template && !systemPrompt) return () => undefined;
  return (row) => ({ template: textIn(template, row), systemPrompt: textIn(systemPrompt, row) });
}

function leftOut(table: Table, rows: TableRow[], reason: string): Notice[] {
  const [first] = rows;
  if (!first) return [];
  return [warning(`Left out ${counted(rows.length, "vote")} ${reason}, such as ${table.placeOf(first)}.`)];
}
