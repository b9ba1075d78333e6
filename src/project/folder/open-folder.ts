import { realpathSync } from "node:fs";
import { join } from "node:path";
import { refuseSettingsOfOne, settingsInFolder } from "../../config/folder-settings.js";
import { loadConfig } from "../../config/load.js";
import type { Config } from "../../config/schema.js";
import { InputError, messageOf } from "../../domain/errors.js";
import { STORE_FOLDER } from "../../domain/store-folder.js";
import { Repository } from "../../git/repository.js";
import { SpanningStore } from "../../store/spanning/spanning-store.js";
import { Store } from "../../store/store.js";
import { shareAmongWorktrees } from "../../store/worktrees.js";
import type { Context } from "../context.js";
import { openMember } from "../open-member.js";
import type { Absent, Folder, Member } from "../project.js";
import { protectStore } from "../protect-store.js";
import type { Listed, Listing } from "./listing.js";

type Clone = Listed & { repository: Repository };

/** Opens every repository that can be opened, and names the others. */
export async function openFolder(context: Context, listing: Listing): Promise<Folder> {
  const { root, file } = listing;
  const config = await settingsOfFolder(context, listing);
  const absent: Absent[] = [];
  const tryEach = async <One extends Listed, Opened>(
    all: One[],
    open: (one: One) => Promise<Opened>,
  ): Promise<Opened[]> => {
    const settled = await Promise.allSettled(all.map(open));
    return all.flatMap(({ name, path, weight }, at) => {
      const result = settled[at];
      if (result?.status === "fulfilled") return [result.value];
      absent.push({ name, path, weight, problem: messageOf(result?.reason) });
      return [];
    });
  };

  const clones = await tryEach(listing.repositories, findClone);
  refuseRepeats(clones, file);
  const place = join(realpathSync(root), STORE_FOLDER);
  if (!clones.some(({ repository }) => repository.store === place))
    refuseSettingsOfOne(listing.settings, file);
  const checkouts = [
    ...clones.flatMap(({ repository }) => repository.checkouts),
    ...absent.map(({ path }) => path),
  ];
  const offLimits = [
    ...checkouts,
    ...clones.flatMap(({ repository }) => [repository.common, repository.objects, repository.store]),
    place,
  ];
  const members = await tryEach(clones, async ({ repository, name, weight }): Promise<Member> => {
    const own = await loadConfig({ root: repository.root, file: undefined, env: context.env });
    const member = await openMember(context, repository, settingsInFolder(own, config));
    return { ...member, inFolder: { name, weight, offLimits } };
  });

  const opened: Disposable[] = [...members];
  const close = (): void => {
    for (const one of opened) one[Symbol.dispose]();
  };
  try {
    context.signal?.throwIfAborted();
    tellAbsent(absent, members, { ...context, file });
    const stores = members.map(({ store }) => store);
    const own = stores.find(({ folder }) => folder === place) ?? Store.open(place);
    if (!stores.includes(own)) opened.push(own);
    const around = await Repository.find(root);
    const spare = around?.store === place ? await protectStore(around) : undefined;
    // The copy is renewed once more as it is closed, so that comes before the store.
    if (spare) opened.unshift(shareAmongWorktrees(own, [spare], [], context.emit));
    const store = new SpanningStore(own, stores);
    const gone = members.flatMap((member) => [...member.gone].filter((id) => store.of(id) === member.store));
    const folder = { root, checkouts };
    return {
      ...context,
      config,
      store,
      gone: new Set(gone),
      members,
      absent,
      folder,
      [Symbol.dispose]: close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

/** As in a repository, only a file that --config names outside any may set what concerns the machine. */
export async function settingsOfFolder(context: Context, { root, file }: Listing): Promise<Config> {
  const isUsersOwn = context.configFile !== undefined && !(await Repository.find(root));
  return await loadConfig({ root: isUsersOwn ? undefined : root, file, env: context.env });
}

async function findClone(listed: Listed): Promise<Clone> {
  const repository = await Repository.open(listed.path);
  if (realpathSync(listed.path) === repository.root) return { ...listed, repository };
  throw new Error(`${JSON.stringify(listed.path)} is only a part of ${JSON.stringify(repository.root)}.`);
}

function refuseRepeats(clones: Clone[], file: string): void {
  const seen = new Map<string, string>();
  for (const { path, repository } of clones) {
    const other = seen.get(repository.common);
    if (other !== undefined)
      throw new InputError(
        `${file}: ${JSON.stringify(other)} and ${JSON.stringify(path)} are the same repository.`,
        "List it once.",
      );
    seen.set(repository.common, path);
  }
}

function tellAbsent(absent: Absent[], members: Member[], { emit, file }: Context & { file: string }): void {
  const lines = absent.map(({ name, problem }) => `The repository ${name} is left out. ${problem}`);
  if (members.length === 0)
    throw new InputError(
      [`None of the repositories in ${file} can be opened.`, ...lines].join("\n"),
      "Each path starts at the folder of that file, and names the root of a clone.",
    );
  for (const message of lines) emit({ type: "notice", level: "warning", message });
}
