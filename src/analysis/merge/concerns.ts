import { concernKinds } from "../../domain/concern.js";
import { groupBy } from "../../domain/group-by.js";
import type { Observation, Results } from "../../domain/results.js";
import { mean } from "../../stats/summary.js";
import { byCodePoint } from "../order.js";

export interface AgentConcerns {
  name: string;
  /** As the pass rate, with a pass that raised a concern taken for a failure. Null where it has no pass rate. */
  passesWithNoConcern: number | null;
  /** Its patches, passing or not, and those of them that raised a concern. */
  patches: number;
  withConcern: number;
  /** Commonest first. */
  commonest: { kind: string; patches: number }[];
  /** Of its passing patches for which it is known, those with a test of their own that fails on the old code. */
  ownTests: { patches: number; failOnOldCode: number };
}

/** `plain` is the part of `results` that enters pass rates. */
export function concernsByAgent(results: Results, plain: Results): AgentConcerns[] {
  const controls = new Set(results.systems.filter(({ control }) => control).map(({ name }) => name));
  const checked = results.observations.filter(
    ({ system, measures }) => !controls.has(system) && concernKinds(measures),
  );
  const scored = groupBy(plain.observations, ({ system, resolved }) =>
    resolved === null ? undefined : system,
  );
  return [...groupBy(checked, ({ system }) => system)]
    .sort(([a], [b]) => byCodePoint(a, b))
    .map(([name, own]) => {
      const kinds = own.map(kindsOf);
      const tests = own
        .map(({ measures }) => measures?.testsFailOnOldCode)
        .filter((fail) => fail !== undefined);
      const byTask = [...groupBy(scored.get(name) ?? [], ({ task }) => task).values()];
      const isClear = (attempt: Observation): number =>
        Number(attempt.resolved && kindsOf(attempt).length === 0);
      return {
        name,
        passesWithNoConcern: mean(byTask.map((attempts) => mean(attempts.map(isClear)) ?? 0)),
        patches: own.length,
        withConcern: kinds.filter(({ length }) => length > 0).length,
        commonest: [...groupBy(kinds.flat(), (kind) => kind)]
          .map(([kind, { length }]) => ({ kind, patches: length }))
          .sort((a, b) => b.patches - a.patches || byCodePoint(a.kind, b.kind)),
        ownTests: { patches: tests.length, failOnOldCode: tests.filter(Boolean).length },
      };
    });
}

function kindsOf({ measures }: Observation): string[] {
  return concernKinds(measures) ?? [];
}
