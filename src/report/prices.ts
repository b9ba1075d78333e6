import { counted } from "../domain/figures.js";
import { sentences } from "../domain/phrases.js";
import type { Price } from "../domain/provider.js";
import { blocks, paragraph, plainTable, type Terminal } from "./terminal.js";

export interface PriceList {
  /** The day on which the table was read from its source. */
  date: string;
  /** How many prices a refresh brought. Null without one. */
  fetched: number | null;
  /** US dollars for a million tokens, or null where no price is known. */
  models: { name: string; price: Price | null }[];
}

export function pricesText({ date, fetched, models }: PriceList, terminal: Terminal): string {
  const rows = models.map(({ name, price }) => {
    if (!price) return [name, "unknown"];
    const { input, cacheRead = input, cacheWrite = input, output } = price;
    return [
      name,
      ...[input, cacheRead, cacheWrite, output].map((rate) => String(Number(rate.toPrecision(6)))),
    ];
  });
  const advice = fetched === null ? "Run `mergerate prices --refresh`, or set" : "Set";
  const remarks = sentences(
    fetched !== null && `Fetched ${counted(fetched, "price")}.`,
    `These are US dollars for a million tokens, as of ${date}.`,
    models.some(({ price }) => !price) && `${advice} an unknown price under \`prices\`.`,
  );
  return blocks(
    plainTable(["Model", "Input", "Cache read", "Cache write", "Output"], rows, terminal),
    paragraph(remarks.join(" "), terminal),
  );
}
