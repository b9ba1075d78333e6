import { InputError } from "../../domain/errors.js";
import type { Family } from "../../domain/family.js";
import { counted } from "../../domain/figures.js";
import type { Task } from "../../domain/task.js";
import { ModelAccess } from "../../models/access.js";
import { Buyer, rehearse } from "../../models/calls/buyer.js";
import { type ConsultantOptions, consultant } from "../../models/calls/consultant.js";
import { planLines } from "../../models/calls/estimate.js";
import { chooseModel } from "../../models/calls/model.js";
import { redact } from "../../models/redact.js";
import type { CommonOptions } from "../../project/context.js";
import { findTask } from "../../project/find-task.js";
import { openAlone } from "../../project/open.js";
import type { Member } from "../../project/project.js";
import type { HumanChange } from "../../requests/build/briefing.js";
import { type Builders, type Built, buildFamily, restyleFamily } from "../../requests/build/build-family.js";
import { RESTYLE_VERSION } from "../../requests/build/restyle.js";
import { chooseStyles, mixesInStyle } from "../../requests/build/styles.js";
import { type BuildSummary, summarise } from "../../requests/build/summary.js";
import { Catalogue } from "../../requests/catalogue.js";
import { keepMixes } from "../../requests/variants/keep-mixes.js";

export interface BuildOptions extends CommonOptions {
  /** `MODEL` or `PROVIDER/MODEL`. Without it or `requests.model`, the rules split and nothing is written or restyled. */
  model?: string | undefined;
  /** The default is the same model. */
  judgeModel?: string | undefined;
  /** The default is `casual`, or the styles of `mixes`. */
  styles?: string[] | undefined;
  /** Saved profiles, whose usual styles are made. */
  mixes?: string[] | undefined;
  tasks?: string[] | undefined;
  /** Ask again where the stored replies were no good. */
  retry?: boolean | undefined;
  /** Model calls at once. The default is 4. */
  parallel?: number | undefined;
}

export interface BuiltRequests extends BuildSummary {
  model: string | null;
  /** What this command bought. */
  calls: number;
  cost: number | null;
}

/** Builds each task's family. Every reply is stored as it arrives, so the same call resumes. */
export async function buildRequests(options: BuildOptions = {}): Promise<BuiltRequests> {
  using project = await openAlone(options);
  const { store, config } = project;
  using _lock = store.lock();
  const families = chooseFamilies(project, options.tasks ?? []);
  const model = options.model ?? config.requests.model;
  if (model === undefined) refuseModelOptions(options);
  const { built, ...bought } =
    model === undefined
      ? { built: families.map((family) => ({ family, setbacks: [] })), calls: 0, cost: 0 }
      : await buildWithModel(project, families, { ...options, model });
  keepMixes(store, config.requests);
  return { ...summarise(built, store), model: model ?? null, ...bought };
}

function chooseFamilies({ store }: Member, names: string[]): Family[] {
  const catalogue = new Catalogue(store);
  const tasks = new Set(names.map((name) => findTask(store.tasks.all(), name)));
  const families = tasks.size > 0 ? [...tasks].map((task) => catalogue.familyOf(task)) : catalogue.all();
  if (families.length > 0) return families;
  throw new InputError("There are no tasks yet.", "Run `mergerate mine` first.");
}

function refuseModelOptions({ styles, judgeModel }: BuildOptions): void {
  const needy = styles?.[0] ?? judgeModel;
  if (needy === undefined) return;
  throw new InputError(
    `${JSON.stringify(needy)} is of no use without a model that writes.`,
    "Add --model MODEL, or set requests.model in mergerate.yaml.",
  );
}

async function buildWithModel(
  project: Member,
  families: Family[],
  options: BuildOptions & { model: string },
): Promise<{ built: Built[] } & Buyer["bought"]> {
  const { store, config, env, emit } = project;
  const access = new ModelAccess(config, env, emit);
  const writer = chooseModel(options.model, access, "`requests build`");
  const judge = chooseModel(
    options.judgeModel ?? config.requests.judgeModel ?? options.model,
    access,
    "The judge",
  );
  const styles = chooseStyles(options, config.requests, store.styles.all());
  const build = async (family: Family, buy: ConsultantOptions["buy"]): Promise<Built> => {
    const builders: Builders = {
      writer,
      judge,
      styles,
      consult: consultant({ replies: store.replies, buy, retry: options.retry }),
    };
    const task = family.splitFrom === undefined ? undefined : store.tasks.get(family.id);
    return task
      ? buildFamily(task, await evidenceOf(task, project, access), family, builders)
      : restyleFamily(family, builders);
  };

  const open = await rehearse(families, build);
  if (open.length > 0)
    await project.approve({
      lines: [
        ...planLines(open, counted(families.length, "request"), access.prices),
        "The model is sent each request, and the start of its change and its tests.",
      ],
      question: "Make these calls?",
    });

  for (const style of styles)
    store.styles.put({ ...style, model: writer.id, promptVersion: RESTYLE_VERSION });
  const buyer = new Buyer(access, project);
  const terms = { most: options.parallel ?? 4, label: "Building families" };
  const built = await buyer.forEach(families, terms, async (family, buy) => {
    const result = await build(family, buy);
    store.families.put(result.family);
    return result;
  });
  const finished = built.map(({ family }) => family);
  for (const mix of mixesInStyle(new Catalogue(store).mixes(), finished)) store.mixes.put(mix);
  return { built, ...buyer.bought };
}

async function evidenceOf(
  task: Task,
  { repository }: Member,
  { secrets }: ModelAccess,
): Promise<HumanChange> {
  const diff = async (paths: string[]): Promise<string> =>
    redact((await repository.diff(task.base, task.commit, paths)).toString(), secrets).replace(
      /^index .*\n/gm,
      "",
    );
  return {
    fixDiff: await diff(task.fixFiles),
    testDiff: await diff(task.testFiles),
    failingTests: task.failToPass,
  };
}
