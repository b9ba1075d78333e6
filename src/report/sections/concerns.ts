import type { Doubts } from "../../analysis/merge/doubts.js";
import { counted, percent } from "../../domain/figures.js";
import { listed, sentences } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import { remark, type Section, sheet } from "../outline.js";

const MOST_KINDS = 3;

export function concernsSection({ concerns = [], systems = [], review }: Partial<AnyFindings>): Section[] {
  if (!concerns.some(({ withConcern, ownTests }) => withConcern + ownTests.patches > 0)) return [];
  const rank = (name: string): number => systems.findIndex((system) => system.name === name);
  const rows = concerns
    .toSorted((a, b) => rank(a.name) - rank(b.name))
    .map(({ name, passesWithNoConcern, commonest, ownTests }) => [
      name,
      commonest
        .slice(0, MOST_KINDS)
        .map(({ kind, patches }) => `${kind} (${patches})`)
        .join(", ") || "none",
      ...(passesWithNoConcern === null
        ? ["", ""]
        : [percent(systems[rank(name)]?.score ?? null, 0), percent(passesWithNoConcern, 0)]),
      ownTests.patches > 0 ? `${ownTests.failOnOldCode} of ${ownTests.patches}` : "",
    ]);
  return [
    {
      id: "concerns",
      title: "Concerns",
      text: [
        "A concern is something in a patch that a reviewer is likely to object to. It never changes a grade.",
      ],
      tables: [
        {
          ...sheet(
            ["Agent", "Commonest concerns", "Passes", "Passes, with no concern", "Wrote tests"],
            rows,
            2,
          ),
          legend: "Wrote tests: the passing patches with a test of their own that fails on the old code.",
        },
      ],
      notes: review ? foretoldSentences(review) : [],
    },
  ];
}

function foretoldSentences({ foretold: { withConcern, withoutConcern } }: Doubts): string[] {
  return sentences(
    withConcern.reviewed > 0 &&
      `Reviewers would merge ${withConcern.clean} of ${counted(withConcern.reviewed, "patch", "patches")} with a concern as they are, and ${withoutConcern.clean} of ${withoutConcern.reviewed} with none. Patches that failed their tests are left out of this.`,
  );
}

export function judgeSection({ review }: { review?: Pick<Doubts, "judge"> | undefined }): Section[] {
  if (!review?.judge.length) return [];
  const rows = review.judge.map(({ name, judged, foundClean, compared, agreed, tooLenient }) => [
    name,
    `${foundClean} of ${judged}`,
    compared > 0 ? `${agreed} of ${compared} (${percent(agreed / compared, 0)})` : "not known yet",
    compared > 0 ? String(tooLenient) : "",
    compared > 0 ? String(compared - agreed - tooLenient) : "",
  ]);
  return [
    {
      id: "judge",
      title: "The judge",
      text: [
        "A model read the patches blind. Its verdicts only choose which patches people are shown: they are no merge rate, and never decide the pick.",
      ],
      tables: [sheet(["Agent", "It found clean", "Agreed with people", "Too lenient", "Too strict"], rows)],
    },
  ];
}

export function worthALookSection({
  review,
}: {
  review?: Pick<Doubts, "worthALook"> | undefined;
}): Section[] {
  const notes = (["reviewer", "judge"] as const).flatMap((who) => {
    const tasks =
      review?.worthALook.filter(({ foundCleanBy }) => foundCleanBy === who).map(({ task }) => task) ?? [];
    return sentences(
      tasks.length > 0 &&
        `${who === "judge" ? "The judge" : "A reviewer"} would merge a patch that failed the tests of ${listed(tasks, 10)}, so those tests may be unfair. \`mergerate tasks show ID\` shows them.`,
    );
  });
  return remark("worth-a-look", "Tasks worth a look", notes);
}
