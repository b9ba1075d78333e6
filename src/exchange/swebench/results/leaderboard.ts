import { z } from "zod";
import { counted } from "../../../domain/figures.js";
import { hasKeys, shaped } from "../../../formats/files/json.js";
import { info, type Notice, warning } from "../../../formats/notice.js";
import { chooseAmong } from "../../../formats/results/choice.js";
import type { Entry, ResultsReader } from "../../../formats/results/reader.js";
import { known } from "../../../formats/results/reader.js";
import { someOf } from "../../../formats/wording.js";
import { detailedTrials, InstanceDetails, percentClaim, submissionLabels } from "./submission.js";

const Listing = z.object({
  name: z.string(),
  folder: z.string(),
  date: z.string().nullish(),
  resolved: z.number().nullish(),
  tags: z.array(z.string()).nullish(),
  per_instance_details: InstanceDetails.nullish(),
});
type Listing = z.infer<typeof Listing>;

const Boards = z.array(z.object({ name: z.string(), results: z.array(z.unknown()) }));

/** swebench.com's data: all of its boards, one board, a list of entries, or one entry. */
export const swebenchLeaderboard: ResultsReader = {
  format: "swebench.com entries",

  async recognises(source) {
    const [first] = itemsOf(await source.json());
    const [listing] = hasKeys(first, "name", "results") ? [first.results].flat() : [first];
    return hasKeys(listing, "name", "folder", "resolved");
  },

  async read(source, options) {
    const items = (await source.documents()).flatMap(({ value }) => itemsOf(value));
    const boards = hasKeys(items[0], "results") ? shaped(Boards, items, source.name) : [];
    const offered = boards.map(({ name }) => name);
    const split = chooseAmong({
      kind: "split",
      place: source.name,
      offered,
      wanted: options.split,
      usual: "verified",
    });
    const entries = (boards.find(({ name }) => name === split)?.results ?? items).map((item, at) => {
      const place = `${source.name}, entry ${at + 1}`;
      return entryOf(shaped(Listing, item, place), source.name, place);
    });
    const notices: Notice[] = [];
    if (offered.length > 1) {
      notices.push(info(`${source.name}: read the board ${split}. --split chooses another.`));
    }
    const bare = entries.filter(({ trials }) => trials.length === 0).map(({ system }) => system.name);
    if (bare.length > 0) {
      const message = `${source.name}: left out ${counted(bare.length, "entry", "entries")} with a score but no instances: ${someOf(bare)}.`;
      notices.push(warning(message));
    }
    return { entries, notices };
  },
};

function itemsOf(document: unknown): unknown[] {
  return [hasKeys(document, "leaderboards") ? document.leaderboards : document].flat();
}

function entryOf(listing: Listing, file: string, place: string): Entry {
  const tagged = (prefix: string): string[] =>
    (listing.tags ?? []).filter((tag) => tag.startsWith(prefix)).map((tag) => tag.slice(prefix.length));
  const { name, folder, date } = listing;
  const [attempts] = tagged("System: Attempts - ");
  return {
    system: {
      name,
      ...submissionLabels({ folder, title: name, models: tagged("Model: "), attempts }),
      ...known({ date }),
    },
    file,
    setup: { settings: folder, path: folder },
    trials: detailedTrials(listing.per_instance_details ?? {}, place),
    claim: percentClaim(listing.resolved, place),
  };
}
