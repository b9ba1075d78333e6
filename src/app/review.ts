import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { userInfo } from "node:os";
import { resolve } from "node:path";
import type { ReviewFindings } from "../analysis/merge/review-findings.js";
import { submissionsOf } from "../analysis/merge/submissions.js";
import { InputError } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import type { Results } from "../domain/results.js";
import { changeId, type Draw, type Submission } from "../domain/review.js";
import { writeOutput } from "../files/write-output.js";
import type { CommonOptions } from "../project/context.js";
import { findTask } from "../project/find-task.js";
import { openProject } from "../project/open.js";
import { membersOf, type Project } from "../project/project.js";
import { reviewsIn } from "../project/twin-trials.js";
import { reportOn } from "../report/on-project.js";
import { joinResults } from "../results/join.js";
import { Cards } from "../review/cards.js";
import { Desk, resumed } from "../review/desk.js";
import { reviewForecast } from "../review/forecast.js";
import { pickedOrder, reviewOrder } from "../review/order.js";
import type { ReviewPageData } from "../review/protocol.js";
import { readVerdictFile, storeVerdictFiles } from "../review/verdict-file.js";
import { htmlDocument } from "../ui/document.js";

const BUNDLED_BY_DEFAULT = 20;

interface QueueOptions {
  /** The default is git's `user.name` for a sitting, and anyone new for a bundle. */
  reviewer?: string | undefined;
  /** Reviews every patch for these tasks in place of the sample. Such verdicts stay out of the merge rate. */
  tasks?: string[] | undefined;
  /** The variant of the request whose patches to review. The default is the one that `report` takes. */
  request?: string | undefined;
  /** At most this many patches. */
  limit?: number | undefined;
}

export interface ReviewOptions extends QueueOptions {
  port?: number | undefined;
  /** Gets the page's address once it can be opened. */
  onListening?: ((url: string) => void | Promise<void>) | undefined;
}

export interface ReviewResult extends ReviewFindings {
  /** The verdicts that this command stored. */
  added: number;
  /** Of an import: the verdicts that it removed, which their reviewers had taken back. */
  withdrawn?: number;
}

/** Serves the review page until the reviewer finishes or the signal aborts. */
export async function review(options: CommonOptions & ReviewOptions = {}): Promise<ReviewResult> {
  using project = await openProject(options);
  const reviewer = options.reviewer?.trim() || (await userName(project));
  const { cards, submissions, queue: next, all } = await openQueue(project, { ...options, reviewer });
  const queue = resumed(next, all, project.store.bookmarks.get(reviewer));
  if (queue.length === 0) {
    project.emit({ type: "notice", level: "info", message: `Nothing is left for ${reviewer} to review.` });
    return { added: 0, ...findingsOf(project, options.request) };
  }
  const desk = new Desk({ store: project.store, cards, submissions, reviewer, queue });
  const { serveDesk } = await import("../review/server.js");
  const forecast = options.tasks?.length
    ? undefined
    : reviewForecast({ submissions, reviews: reviewsIn(project.store) }).sentence;
  const html = await page({ mode: "served", reviewer, beyondLimit: all.length - queue.length, forecast });
  await using server = await serveDesk(desk, html, options.port ?? 0);
  const message = `${counted(queue.length, "patch", "patches")} to review at ${server.url}\nEach verdict is stored at once. Stop whenever you like, with Finish or Ctrl-C.`;
  project.emit({ type: "notice", level: "info", message });
  if (forecast) project.emit({ type: "notice", level: "info", message: forecast });
  await options.onListening?.(server.url);
  const { signal } = project;
  if (!signal?.aborted) await Promise.race([server.finished, ...(signal ? [once(signal, "abort")] : [])]);
  return { added: desk.verdictsGiven, ...findingsOf(project, options.request) };
}

export interface BundleResult {
  file: string;
  patches: number;
}

/** Writes the next patches as one page for a colleague, and holds them back from other reviewers. */
export async function bundleReviews(
  options: CommonOptions & QueueOptions & { file: string },
): Promise<BundleResult> {
  using project = await openProject(options);
  const { cards, queue } = await openQueue(project, {
    ...options,
    limit: options.limit ?? BUNDLED_BY_DEFAULT,
  });
  if (queue.length === 0) {
    throw new InputError(
      "Every patch is reviewed, so there is nothing to bundle.",
      "`mergerate report` has the result.",
    );
  }
  const id = randomUUID();
  const shown = [];
  for (const draw of queue) shown.push(await cards.of(draw));
  const file = resolve(project.directory, options.file);
  await writeOutput(file, await page({ mode: "bundle", bundle: id, cards: shown }));
  project.store.bundles.put({ id, draws: queue });
  return { file, patches: queue.length };
}

/** Stores the verdicts that colleagues returned: all of them, or none. Importing a file twice changes nothing. */
export async function importReviews(
  options: CommonOptions & Pick<QueueOptions, "request"> & { files: string[] },
): Promise<ReviewResult> {
  using project = await openProject(options);
  const { store, directory } = project;
  const files = await Promise.all(
    options.files.map((file) => readVerdictFile(resolve(directory, file), store)),
  );
  const { added, withdrawn, outdated } = store.transaction(() => storeVerdictFiles(files, store));
  for (const file of outdated) {
    const message = `${JSON.stringify(file)} was passed over, since its reviewer saved a newer file that is imported.`;
    project.emit({ type: "notice", level: "info", message });
  }
  return { added, withdrawn, ...findingsOf(project, options.request) };
}

async function openQueue(
  project: Project,
  { reviewer, tasks, limit, request }: QueueOptions,
): Promise<{ cards: Cards; submissions: Submission[]; queue: Draw[]; all: Draw[] }> {
  const { store } = project;
  const submitted = (): Submission[] => submissionsOf(joinResults(project, request)).submissions;
  const agents = submitted().filter(({ agent }) => agent !== null);
  if (agents.length === 0)
    throw new InputError(
      "There is no agent's patch to review yet.",
      howToGetPatches(joinResults(project, request)),
    );
  const cards = new Cards(project);
  await cards.storeBaselines(agents);
  const submissions = submitted();
  const sentAway = new Set(store.bundles.all().flatMap(({ draws }) => draws.map(changeId)));
  const backlog = { submissions, reviews: reviewsIn(store), sentAway };
  const picked = tasks?.map((name) => findTask(store.tasks.all(), name).id);
  const upTo = (most?: number): Draw[] =>
    picked?.length
      ? pickedOrder(backlog, picked, reviewer ?? null, Math.random).slice(0, most)
      : reviewOrder(backlog, reviewer ?? null, Math.random, most);
  const all = upTo();
  return { cards, submissions, queue: limit === undefined ? all : upTo(limit), all };
}

function howToGetPatches({ observations }: Results): string {
  const step = "Run `mergerate run --agent NAME` first.";
  return observations.some(({ purpose }) => purpose === "rerun" || purpose === "core")
    ? `${step} The trials of a rerun or a core set are not reviewed, since their tasks were chosen on earlier results. A plain run reuses them.`
    : step;
}

/** Taken from the whole report, so that `review` and `report` never decide differently. */
function findingsOf(project: Project, request: string | undefined): ReviewFindings {
  return reportOn(project, { request }).report.review;
}

function page(data: ReviewPageData): Promise<string> {
  const withoutScripts = "Open this page in a browser with JavaScript to review its patches.";
  return htmlDocument({ name: "review", title: "Blind review · mergerate", data, withoutScripts });
}

async function userName(project: Project): Promise<string> {
  const name = await membersOf(project)[0]?.repository.git(["config", "--default", "", "user.name"]);
  return name?.toString().trim() || userInfo().username;
}
