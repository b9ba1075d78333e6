import { z } from "zod";
import type { Family, Mark } from "../../domain/family.js";
import type { Style } from "../../domain/style.js";
import type { Consultation } from "../../models/calls/consultant.js";
import {
  clipped,
  FIELD_GUIDE,
  type HumanChange,
  ONLY_MATERIAL,
  tagged,
  taggedEvidence,
  taggedFields,
} from "./briefing.js";
import { describeVoice } from "./restyle.js";

export interface Point {
  name: string;
  /** Answered yes when all is well. */
  question: string;
  /** A family that fails it is dropped. */
  critical: boolean;
  applies(family: Family): boolean;
}

const always = (): boolean => true;
const hasWritten = (family: Family): boolean => family.written.length > 0;
const hasStyle = (family: Family): boolean => Object.keys(family.styled).length > 0;

const RUBRIC: Point[] = [
  { name: "type", critical: true, applies: always, question: "Is the type, bug or feature, right?" },
  {
    name: "placement",
    critical: true,
    applies: always,
    question: "Is what should happen, or why it is needed, in D or M and not in another field?",
  },
  {
    name: "coherence",
    critical: false,
    applies: always,
    question: "Does P make sense when it is read alone?",
  },
  {
    name: "truth",
    critical: true,
    applies: hasWritten,
    question: "Do the written fields agree with the change and its tests?",
  },
  {
    name: "discretion",
    critical: true,
    applies: hasWritten,
    question: "Do the written fields keep from telling how to make the change?",
  },
  {
    name: "meaning",
    critical: true,
    applies: hasStyle,
    question: "Does each reworded field say what it said before, no more and no less?",
  },
  {
    name: "style",
    critical: false,
    applies: hasStyle,
    question: "Is the rewording in the style that was asked for?",
  },
];

export function pointsFor(family: Family): Point[] {
  return RUBRIC.filter((point) => point.applies(family));
}

export function criticalFailure(marks: Mark[]): Mark | undefined {
  return marks.find(
    ({ point, passed }) => !passed && RUBRIC.some(({ name, critical }) => name === point && critical),
  );
}

/** The reason comes first, so that the verdict follows from it. */
const Ruling = z.object({ reason: z.string(), passed: z.boolean() });
type Verdicts = Record<string, z.infer<typeof Ruling>>;

const LONGEST_REQUEST = 20_000;

export function judge(
  family: Family,
  request: string,
  evidence: HumanChange,
  styles: Style[],
): Consultation<Verdicts> & { apply(reply: Verdicts): Mark[] } {
  const points = pointsFor(family);
  const rewordings = Object.entries(family.styled).map(([name, fields]) => {
    const voice = styles.find((style) => style.name === name)?.voice ?? {};
    return `Reworded to this brief: ${describeVoice(voice)}\n${taggedFields("reworded", fields)}`;
  });
  const written = hasWritten(family)
    ? [`A model wrote ${family.written.join(", ")} from this:\n${taggedEvidence(evidence)}`]
    : [];
  return {
    system: `${FIELD_GUIDE}

You check how a request was split into fields, completed and reworded. For each question give one sentence of reason, and then passed: true for yes, false for no.
${ONLY_MATERIAL}`,
    prompt: [
      tagged("original", clipped(request, LONGEST_REQUEST)),
      `Split as a ${family.type}:\n${taggedFields("fields", family.fields)}`,
      ...written,
      ...rewordings,
      ...points.map(({ name, question }) => `${name}: ${question}`),
    ].join("\n"),
    schema: z.object(Object.fromEntries(points.map(({ name }) => [name, Ruling]))),
    replyCharacters: 200 * points.length,
    apply: (reply) => Object.entries(reply).map(([point, verdict]) => ({ point, ...verdict })),
  };
}
