import { z } from "zod";
import { type Family, type Field, presentFields, type Split, VALUABLE_FIELD } from "../../domain/family.js";
import type { ChangeType } from "../../domain/task.js";
import { contentWords } from "../../fairness/words.js";
import type { Consultation } from "../../models/calls/consultant.js";
import { FIELD_GUIDE, type HumanChange, ONLY_MATERIAL, taggedEvidence, taggedFields } from "./briefing.js";
import { leaksOf } from "./leaks.js";

const WRITABLE: Record<ChangeType, Field[]> = { bug: ["P", "D", "R"], feature: ["P", "M"] };

const SYSTEM = `${FIELD_GUIDE}

You are given a request, the change that answered it, and the tests that failed before that change.
Write the fields that you are asked for as a user would have written them before the change existed.
A user sees behaviour through the public interface. They know nothing of the change, its files, its private names or its tests.
Never say how to make the change. Keep each field to its own job: P must not say what D or M says.
Give null for P if the request's P already tells what is wrong or wanted. Write a new P only if it describes the change instead.
Give null for any field that the material does not support.
${ONLY_MATERIAL}`;

type Written = Partial<Record<Field, string | null>>;

const LONGEST_FIELD = 2000;

export function writeFields(
  { type, fields }: Split,
  request: string,
  evidence: HumanChange,
): Consultation<Written> & { apply(reply: Written): Pick<Family, "fields" | "written"> } {
  const wanted = WRITABLE[type].filter((field) => field === "P" || !presentFields(fields).includes(field));
  const writtenIn = (reply: Written): Field[] =>
    wanted.filter((field) => reply[field]?.trim() && reply[field].trim() !== fields[field]?.trim());
  return {
    system: SYSTEM,
    prompt: `${taggedFields("request", fields)}\n${taggedEvidence(evidence)}\nThis is a ${type}. Write ${wanted.join(", ")}.`,
    schema: z.object(Object.fromEntries(wanted.map((field) => [field, z.string().nullable()]))),
    replyCharacters: 400 * wanted.length,
    problems: (reply) =>
      writtenIn(reply).flatMap((field) => {
        const text = reply[field] ?? "";
        if (text.length > LONGEST_FIELD) return `${field} is far longer than a user would write.`;
        if (!isAbout(text, `${request}\n${evidence.testDiff}\n${evidence.fixDiff}`))
          return `${field} is not about this change.`;
        if (field === VALUABLE_FIELD[type] && (reply.P ?? "").includes(text.trim()))
          return `P repeats ${field}.`;
        return leaksOf(text, request, evidence).map(
          (leak) => `${field} gives the fix away with ${JSON.stringify(leak)}.`,
        );
      }),
    apply: (reply) => ({
      written: writtenIn(reply),
      fields: {
        ...fields,
        ...Object.fromEntries(writtenIn(reply).map((field) => [field, reply[field]?.trim()])),
      },
    }),
  };
}

/** A weak model echoes its instructions, or answers with a letter. */
function isAbout(text: string, material: string): boolean {
  const known = contentWords(material);
  return text.trim().length >= 10 && [...contentWords(text)].some((word) => known.has(word));
}
