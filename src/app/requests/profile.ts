import { InputError } from "../../domain/errors.js";
import { CASUAL, OWN_WORDS, PlainName } from "../../domain/style.js";
import { type RequestColumns, readRequests } from "../../formats/request-table.js";
import { Repository } from "../../git/repository.js";
import { type CommonOptions, type Context, contextOf } from "../../project/context.js";
import { openAlone } from "../../project/open.js";
import { findHistories } from "../../requests/profile/histories.js";
import { mixOf, type Profile, PUBLISHED, profileOf, usualVoice } from "../../requests/profile/profile.js";
import { REALISTIC } from "../../requests/variants/deal.js";
import { isTaken } from "../../requests/variants/variant.js";

export interface ProfileOptions extends CommonOptions, RequestColumns {
  /** A table of prompts. Without it, the agents' local histories are read, once that is approved. */
  file?: string | undefined;
  /** The name under which a repository keeps the profile as a mix, or false. The default is `team`. */
  save?: string | false | undefined;
}

export interface RequestProfile extends Profile {
  sources: { name: string; requests: number }[];
  published: typeof PUBLISHED;
  /** Null when nothing was saved. */
  mix: string | null;
}

type Found = { name: string; texts: string[] }[];

/** Measures how requests are written. Nothing leaves the machine, and only counts are kept. */
export async function profileRequests(options: ProfileOptions = {}): Promise<RequestProfile> {
  const { file, save = "team" } = options;
  if (save !== false) checkName(save);
  const context = contextOf(options);
  const found = file === undefined ? await fromHistories(context) : await fromFile(file, context, options);
  const texts = found.flatMap((source) => source.texts);
  if (texts.length === 0) {
    const where =
      file === undefined
        ? "the histories of Claude Code, Codex, Gemini CLI or OpenCode"
        : JSON.stringify(file);
    throw new InputError(
      `No prompt was found in ${where}.`,
      "Give a file with one prompt in each row, under the heading `prompt`.",
    );
  }
  const profile = profileOf(texts);
  const mix = save !== false && (await isRepository(context.directory)) ? save : null;
  if (mix !== null) await saveProfile(options, profile, mix);
  return {
    ...profile,
    sources: found.map(({ name, texts }) => ({ name, requests: texts.length })),
    published: PUBLISHED,
    mix,
  };
}

function checkName(name: string): void {
  if (
    PlainName.safeParse(name).success &&
    !isTaken(name) &&
    ![REALISTIC.name, CASUAL.name, OWN_WORDS].includes(name)
  )
    return;
  throw new InputError(
    `A mix cannot be called ${JSON.stringify(name)}.`,
    "Give a name that no variant or style has, in letters, digits and hyphens.",
  );
}

async function fromFile(file: string, { directory }: Context, columns: RequestColumns): Promise<Found> {
  const requests = await readRequests(file, directory, columns);
  return [{ name: file, texts: requests.map(({ text }) => text).filter(Boolean) }];
}

async function fromHistories({ env, approve }: Context): Promise<Found> {
  const histories = findHistories(env);
  if (histories.length === 0) return [];
  await approve({
    lines: [
      "This reads the first prompt of each session in:",
      ...histories.map(({ agent, path }) => `  ${agent}: ${path}`),
      "Nothing is sent anywhere. Only counts are shown and kept.",
    ],
    question: "Read these histories?",
  });
  return Promise.all(histories.map(async ({ agent, read }) => ({ name: agent, texts: await read() })));
}

function isRepository(directory: string): Promise<boolean> {
  return Repository.open(directory).then(
    () => true,
    () => false,
  );
}

async function saveProfile(options: CommonOptions, profile: Profile, name: string): Promise<void> {
  using project = await openAlone(options);
  const { store } = project;
  const mix = mixOf(profile, name);
  const earlier = store.mixes.get(name);
  store.transaction(() => {
    // Dealing again would outdate the trials that were bought for this mix.
    if (JSON.stringify(earlier?.weights) !== JSON.stringify(mix.weights))
      store.mixes.put({ ...mix, style: earlier?.style });
    store.styles.put({ ...store.styles.get(name), name, voice: usualVoice(profile) });
  });
}
