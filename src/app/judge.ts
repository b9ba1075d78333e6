import { z } from "zod";
import type { ReviewFindings } from "../analysis/merge/review-findings.js";
import { submissionsOf } from "../analysis/merge/submissions.js";
import { checkedOptions } from "../domain/checked-options.js";
import { InputError } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import { groupBy } from "../domain/group-by.js";
import { remember } from "../domain/remember.js";
import { changeId, type Submission } from "../domain/review.js";
import type { Verdict } from "../domain/verdict.js";
import { ModelAccess } from "../models/access.js";
import { Buyer, rehearse } from "../models/calls/buyer.js";
import { type ConsultantOptions, consultant } from "../models/calls/consultant.js";
import { planLines } from "../models/calls/estimate.js";
import { chooseModel } from "../models/calls/model.js";
import { redact } from "../models/redact.js";
import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import { isFolder, memberOf, type Project } from "../project/project.js";
import { reportOn } from "../report/on-project.js";
import { joinResults } from "../results/join.js";
import { Cards } from "../review/cards.js";
import { reviewForecast } from "../review/forecast.js";
import { contributionRules, opinionFrom, questionOn } from "../review/judge/question.js";

export interface JudgeOptions {
  /** `MODEL` or `PROVIDER/MODEL`. */
  model: string;
  /** The variant of the request whose patches to judge. The default is the one that `report` takes. */
  request?: string | undefined;
  /** Ask again where the stored replies were no good. */
  retry?: boolean | undefined;
  /** Model calls at once. The default is 4. */
  parallel?: number | undefined;
}

export interface JudgedPatch {
  task: string;
  /** All who wrote this same patch. */
  agents: string[];
  /** Null where no reply could be used. `reasons` then says why. */
  verdict: Verdict | null;
  reasons: string[];
}

export interface JudgeResult extends Pick<ReviewFindings, "judge" | "worthALook"> {
  model: string;
  patches: JudgedPatch[];
  /** What this command bought. */
  calls: number;
  cost: number | null;
  /** How much review by people the decision is likely still to need. */
  reviewMinutes: number;
}

const Given = z.object({ model: z.string().min(1), parallel: z.int().positive().default(4) });
const SENT =
  "The model is sent each request, patch and changed file, and the repository's rules for contributions, with no author's name.";

/** Has a model read each patch blind. Every reply is stored as it arrives, so the same call resumes. */
export async function judge(options: CommonOptions & JudgeOptions): Promise<JudgeResult> {
  const { parallel } = checkedOptions(Given, options);
  using project = await openProject(options);
  const { store, config, env, emit } = project;
  using _lock = store.lock();
  const access = new ModelAccess(config, env, emit);
  const model = chooseModel(options.model, access, "`judge`");
  const changes = changesToJudge(project, options.request);
  const cards = new Cards(project);
  const rules = new Map<string, Promise<Record<string, string>>>();

  const ask = async (authors: Authors, buy: ConsultantOptions["buy"]): Promise<JudgedPatch> => {
    const [{ task, patch }] = authors;
    const card = await cards.of({ task, patch });
    const own = await remember(rules, task, () => rulesFor(task, project));
    const question = questionOn(card, own, (text) => redact(text, access.secrets));
    const answer = await consultant({ replies: store.of(task).replies, buy, retry: options.retry })(
      model,
      question,
    );
    const opinion =
      "reply" in answer ? opinionFrom(answer.reply, card) : { verdict: null, reasons: answer.problems };
    return { task, agents: authors.flatMap(({ agent }) => agent ?? []), ...opinion };
  };

  const open = await rehearse(changes, ask);
  if (open.length > 0) {
    const lines = [...planLines(open, counted(changes.length, "patch", "patches"), access.prices), SENT];
    if (isFolder(project))
      lines.push(
        "These repositories are granted:",
        ...project.members.map(({ repository }) => `  ${repository.root}`),
      );
    await project.approve({ lines, question: "Make these calls?" });
  }

  const buyer = new Buyer(access, project);
  const patches = await buyer.forEach(
    changes,
    { most: parallel, label: "Patches judged" },
    async (authors, buy) => {
      const judged = await ask(authors, buy);
      const { task, verdict, reasons } = judged;
      if (verdict) store.opinions.put({ task, patch: authors[0].patch, verdict, reasons, model: model.id });
      return judged;
    },
  );

  const { report, results } = reportOn(project, { request: options.request });
  return {
    model: options.model,
    patches,
    ...buyer.bought,
    judge: report.review.judge,
    worthALook: report.review.worthALook,
    reviewMinutes: reviewForecast(submissionsOf(results)).minutes,
  };
}

/** The submissions that are one and the same patch. */
type Authors = [Submission, ...Submission[]];

/** Failed patches too, since one that is found clean casts doubt on its task. */
function changesToJudge(project: Project, request: string | undefined): Authors[] {
  const { submissions } = submissionsOf(joinResults(project, request));
  const patches = submissions.filter(({ agent, stratum }) => agent !== null && stratum !== "empty");
  if (patches.length > 0) return [...groupBy(patches, changeId).values()];
  throw new InputError("There is no agent's patch to judge yet.", "Run `mergerate run --agent NAME` first.");
}

async function rulesFor(id: string, project: Project): Promise<Record<string, string>> {
  const { store, repository, gone } = memberOf(project, id);
  const task = store.tasks.get(id);
  return task && !gone.has(id) ? contributionRules(await repository.snapshot(task.base)) : {};
}
