import { FIELD_NAMES, type Field, presentFields, type Split } from "../../domain/family.js";
import { counted } from "../../domain/figures.js";
import type { RequestCheck } from "../../requests/check.js";
import { paragraph, printable, type Terminal, table } from "../terminal.js";

type Listed = Split & { id: string; written: Field[] };

/** Up to this many are shown whole. */
const MOST_IN_FULL = 3;

export function splitText(families: Listed[], terminal: Terminal): string {
  if (families.length <= MOST_IN_FULL)
    return families.map((family) => familyText(family, terminal)).join("\n\n");
  const rows = families.map((family) => [
    printable(family.id),
    family.type,
    lettersText(family),
    printable(family.fields.P?.split("\n")[0] ?? ""),
  ]);
  const bugs = families.filter(({ type }) => type === "bug").length;
  return [
    table([{ title: "id" }, { title: "type" }, { title: "fields" }, { title: "problem" }], rows, terminal),
    paragraph(
      `${counted(bugs, "bug")} and ${counted(families.length - bugs, "feature")}. ${legend(families)} --json gives the texts.`,
      terminal,
    ),
  ].join("\n\n");
}

export function lettersText({ fields, written }: Pick<Listed, "fields" | "written">): string {
  return presentFields(fields)
    .map((field) => (written.includes(field) ? `${field}*` : field))
    .join(" ");
}

export function legend(families: Pick<Listed, "written">[]): string {
  const names = Object.entries(FIELD_NAMES).map(([field, name]) => `${field} ${name}`);
  return `${names.join(", ")}${families.some(({ written }) => written.length > 0) ? "; * written by a model" : ""}.`;
}

function familyText({ id, type, fields, written }: Listed, { colors }: Terminal): string {
  const parts = presentFields(fields).map((field) => {
    const title = `${field}  ${FIELD_NAMES[field]}${written.includes(field) ? " (written by a model)" : ""}`;
    return `${colors.dim(title)}\n${printable(fields[field] ?? "").replace(/^(?=.)/gm, "   ")}`;
  });
  return [colors.bold(`${printable(id)} (${type})`), ...parts].join("\n");
}

export function checkText({ type, missing, question }: RequestCheck): string {
  const kind = type === "bug" ? "bug report" : "feature request";
  if (missing) return `This ${kind} lacks its ${FIELD_NAMES[missing]} (${missing}). Ask: ${question}`;
  return `This ${kind} says ${type === "bug" ? "what should happen" : "why it is needed"}, which is what helps an agent most.`;
}
