import { digest } from "../../domain/digest.js";
import type { Family } from "../../domain/family.js";
import type { Style } from "../../domain/style.js";
import type { Task } from "../../domain/task.js";
import type { Consult, Consultation } from "../../models/calls/consultant.js";
import type { Model } from "../../models/calls/model.js";
import { splitTask } from "../catalogue.js";
import type { HumanChange } from "./briefing.js";
import { labelSpans } from "./label-spans.js";
import { restyle } from "./restyle.js";
import { criticalFailure, judge } from "./rubric.js";
import { writeFields } from "./write-fields.js";

export interface Builders {
  consult: Consult;
  writer: Model;
  judge: Model;
  /** The styles to make. */
  styles: Style[];
}

/** A step whose replies were no good. The family stays as it was before that step. */
export interface Setback {
  step: string;
  problems: string[];
}

export interface Built {
  family: Family;
  setbacks: Setback[];
}

/** Splits, completes, restyles and judges one task's request. */
export async function buildFamily(
  task: Task,
  evidence: HumanChange,
  earlier: Family,
  builders: Builders,
): Promise<Built> {
  const steps = new Steps(builders);
  const { writer } = builders;
  const split = await steps.take("split", writer, labelSpans(task.request));
  const authored = { ...splitTask(task), ...(split && { ...split, splitBy: writer.id }) };
  let family = authored;
  if (evidence.fixDiff !== "") {
    const completed = await steps.take("write", writer, writeFields(family, task.request, evidence));
    family = { ...family, ...completed };
  }
  // Styles that an earlier build made still hold while the fields are the same.
  const same = digest([earlier.type, earlier.fields]) === digest([family.type, family.fields]);
  family = await steps.restyle({ ...family, styled: same ? earlier.styled : {} });
  const fresh = Object.entries(family.styled).filter(([name]) =>
    builders.styles.some((style) => style.name === name),
  );
  const judged = { ...family, styled: Object.fromEntries(fresh) };
  const marks = await steps.take(
    "judge",
    builders.judge,
    judge(judged, task.request, evidence, builders.styles),
  );
  // Only the judge can tell whether written prose explains the fix. The replies are kept for the next try.
  if (!marks && family.written.length > 0)
    return { family: same ? earlier : authored, setbacks: steps.setbacks };
  const failure = marks && criticalFailure(marks);
  const excluded = failure && `${failure.point}: ${failure.reason}`;
  return { family: { ...family, marks, excluded }, setbacks: steps.setbacks };
}

/** An imported family was split and judged by its makers. */
export async function restyleFamily(family: Family, builders: Builders): Promise<Built> {
  const steps = new Steps(builders);
  return { family: await steps.restyle(family), setbacks: steps.setbacks };
}

class Steps {
  readonly setbacks: Setback[] = [];

  constructor(private readonly builders: Builders) {}

  async take<Reply, Result>(
    step: string,
    model: Model,
    consultation: Consultation<Reply> & { apply(reply: Reply): Result },
  ): Promise<Result | undefined> {
    const answer = await this.builders.consult(model, consultation);
    if ("reply" in answer) return consultation.apply(answer.reply);
    this.setbacks.push({ step, problems: answer.problems });
    return undefined;
  }

  async restyle(family: Family): Promise<Family> {
    const styled = { ...family.styled };
    for (const { name, voice } of this.builders.styles) {
      const fields = await this.take(`restyle (${name})`, this.builders.writer, restyle(family, voice));
      if (fields) styled[name] = fields;
    }
    return { ...family, styled };
  }
}
