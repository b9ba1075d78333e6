import { existsSync, realpathSync } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { execa } from "execa";
import { commentOn } from "../ci/comment.js";
import { type Job, jobOf } from "../ci/job.js";
import { KeptStores } from "../ci/kept-stores.js";
import { KEY_VARIABLE, Seal } from "../ci/seal.js";
import { Vault } from "../ci/vault.js";
import { cacheFolder } from "../config/folders.js";
import { InputError, messageOf } from "../domain/errors.js";
import { STORE_FOLDER } from "../domain/store-folder.js";
import { packagePath } from "../files/package-root.js";
import { Scratch } from "../files/scratch.js";
import { connectionTo, openForge } from "../forges/connect.js";
import type { Thread } from "../forges/forge.js";
import { targetOf } from "../forges/target.js";
import { Repository } from "../git/repository.js";
import { type CommonOptions, type Context, contextOf } from "../project/context.js";
import { findSettings } from "../project/open.js";

export interface CiOptions {
  /** `update`, `gate` or `report`, and its flags. One that spends needs `--yes` among them. */
  command: string[];
  /** The issue that holds the comment, where the job checks no pull request. */
  issue?: number | undefined;
  /** Tells several stores in one repository apart. The default is `store`. */
  name?: string | undefined;
  /** Interrupts the command after so long, so that the store is saved before the job is ended. */
  minutes?: number | undefined;
}

export interface CiResult {
  /** The command's own. */
  exitCode: number;
  /** Where the store is kept. Null for `report`, which changes nothing. */
  ref: string | null;
  commented: Thread | null;
}

const COMMANDS = ["update", "gate", "report"];
const SECONDS_TO_WIND_DOWN = 120;

/** Runs a command in a CI job: restores the store before it, and afterwards saves it and renews one comment. */
export async function ci(options: CommonOptions & CiOptions): Promise<CiResult> {
  const { name = "store" } = options;
  const command = checkedCommand(options.command, name);
  const context = contextOf(options);
  const { env, emit } = context;
  const job = jobOf(env);
  const seal = new Seal(env);
  const settings = await findSettings(options);
  const target = await targetOf({ config: settings.config, env, ...job.where });
  // With no signal: what was bought is saved after an interruption too.
  const connection = connectionTo(target, { env, emit });

  await using scratch = await Scratch.open(join(cacheFolder(env), "ci"));
  const work = (await scratch.folder("vault")).path;
  const shared = `refs/mergerate/${name}`;
  const ref = job.pullRequest ? `refs/mergerate-pulls/${job.pullRequest}/${name}` : shared;
  const vault = await Vault.open(work, seal, connection);
  const stores = new KeptStores(vault, scratch, await storeFolders(context, settings), ref);
  emit({ type: "notice", level: "info", message: `Restoring the store from ${shared} of ${target.id}` });
  await stores.restore(shared);
  const spends = command !== "report";
  // Nothing is bought that could not be kept.
  if (spends) await stores.save();

  const output = join((await scratch.folder("output")).path, "comment.md");
  const unsaved = (error: unknown): void =>
    emit({ type: "notice", level: "warning", message: `The store is not saved yet. ${messageOf(error)}` });
  const saving = spends ? stores.keepSaving(context.signal, unsaved) : undefined;
  const exitCode = await runCommand(context, options, output).finally(() => saving?.[Symbol.asyncDispose]());
  const commented = threadOf(job, options.issue);
  const markdown = existsSync(output) ? await readFile(output, "utf8") : undefined;
  const text = commentOn({ command, exitCode, markdown, jobUrl: job.url });
  if (spends) await stores.save();
  if (job.summary) await appendFile(job.summary, text);
  if (commented)
    await (await openForge(connection)).keepComment(commented, `<!-- mergerate ${command} ${name} -->`, text);
  return { exitCode, ref: spends ? ref : null, commented };
}

function checkedCommand([command = "", ...flags]: string[], name: string): string {
  if (!COMMANDS.includes(command)) {
    throw new InputError(
      `\`ci\` runs update, gate or report, and not ${JSON.stringify(command)}.`,
      "Give it after two hyphens, as in `mergerate ci -- update --budget 50 --yes`.",
    );
  }
  if (flags.some((flag) => /^--markdown(=|$)/.test(flag)))
    throw new InputError("`ci` takes the command's Markdown for its comment.", "Leave --markdown out.");
  if (!/^\w+(-\w+)*$/.test(name))
    throw new InputError(
      `${JSON.stringify(name)} cannot name a store.`,
      "Use letters, digits and single hyphens.",
    );
  return command;
}

/** By path from the root, which is the same on every runner. */
async function storeFolders(
  { directory }: Context,
  { listing, repository }: Awaited<ReturnType<typeof findSettings>>,
): Promise<Map<string, string>> {
  if (!listing) return new Map([["", (repository ?? (await Repository.open(directory))).store]]);
  const folders = new Map([["", join(realpathSync(listing.root), STORE_FOLDER)]]);
  for (const { path } of listing.repositories.filter((listed) => existsSync(listed.path))) {
    const member = await Repository.find(path);
    if (member?.root === realpathSync(path)) folders.set(relative(listing.root, path), member.store);
  }
  return folders;
}

async function runCommand(
  { directory, configFile, env, signal }: Context,
  { command, minutes }: CiOptions,
  markdown: string,
): Promise<number> {
  const [name = "", ...flags] = command;
  const config = configFile === undefined ? [] : [`--config=${configFile}`];
  const { exitCode = 1 } = await execa(
    process.execPath,
    [packagePath("dist", "cli.cjs"), name, `--markdown=${markdown}`, ...config, ...flags],
    {
      cwd: directory,
      env: { ...env, [KEY_VARIABLE]: undefined },
      extendEnv: false,
      stdio: ["ignore", 2, 2],
      // It would take a signal to our group and then ours for two, and end without winding down.
      detached: true,
      ...(signal && { cancelSignal: signal }),
      ...(minutes !== undefined && { timeout: minutes * 60_000 }),
      forceKillAfterDelay: SECONDS_TO_WIND_DOWN * 1000,
      reject: false,
    },
  );
  return exitCode;
}

function threadOf({ pullRequest }: Job, issue: number | undefined): Thread | null {
  if (pullRequest) return { kind: "pull-request", number: pullRequest };
  return issue === undefined ? null : { kind: "issue", number: issue };
}
