import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { codeOf, InputError } from "../../domain/errors.js";
import type { Mark } from "../../domain/family.js";
import type { CommonOptions } from "../../project/context.js";
import { openAlone } from "../../project/open.js";
import { agreementOf, type JudgeAgreement } from "../../requests/build/agreement.js";
import { type Card, cardOf, readSheet, sheetOf } from "../../requests/build/sheet.js";
import { Catalogue } from "../../requests/catalogue.js";
import { seededRandom, shuffled } from "../../stats/random.js";

export interface SpotCheckOptions extends CommonOptions {
  /** How many families to draw, those already checked included. The default is 10. */
  sample?: number | undefined;
  /** Writes the sample as a CSV sheet to fill in. */
  out?: string | undefined;
  /** A sheet that was filled in. */
  file?: string | undefined;
  /** Asks a person for their marks. Undefined ends the sitting. */
  mark?: ((card: Card) => Promise<Mark[] | undefined>) | undefined;
}

export interface SpotChecked extends JudgeAgreement {
  /** The sheet that was written. */
  sheet: string | null;
}

/** Has a person mark a random sample of the judged families, blind, and sets their marks beside the judge's. */
export async function spotCheck(options: SpotCheckOptions = {}): Promise<SpotChecked> {
  using project = await openAlone(options);
  const { store, directory } = project;
  const families = new Catalogue(store).all().filter(({ marks }) => marks);
  const cards = families.flatMap((family) => {
    const task = store.tasks.get(family.id);
    return task ? cardOf(family, task) : [];
  });
  if (cards.length === 0)
    throw new InputError(
      "No family has been judged yet.",
      "Run `mergerate requests build --model MODEL` first.",
    );
  const open = shuffled(cards, seededRandom(1))
    .slice(0, options.sample ?? 10)
    .filter(({ family, shown }) => store.spotChecks.get(family)?.shown !== shown);
  const sheet = options.out === undefined ? null : resolve(directory, options.out);
  if (options.file !== undefined) {
    for (const check of await readSheet(options.file, directory, cards)) store.spotChecks.put(check);
  } else if (sheet !== null) await writeSheet(sheet, open);
  else {
    for (const card of open) {
      const marks = await options.mark?.(card);
      if (!marks) break;
      store.spotChecks.put({ family: card.family, shown: card.shown, marks });
    }
  }
  return {
    ...agreementOf(families, store.spotChecks.all()),
    sheet: options.file === undefined ? sheet : null,
  };
}

async function writeSheet(path: string, cards: Card[]): Promise<void> {
  if (cards.length === 0)
    throw new InputError("Every family in the sample has been checked.", "Give a larger --sample.");
  await writeFile(path, sheetOf(cards), { flag: "wx" }).catch((error: unknown) => {
    if (codeOf(error) !== "EEXIST") throw error;
    throw new InputError(
      `${JSON.stringify(path)} already exists, and may hold answers.`,
      "Give --out another path.",
    );
  });
}
