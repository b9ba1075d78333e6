import { percent } from "./figures.js";

type Interval = Record<"low" | "high", number>;

const listFormat = new Intl.ListFormat("en-GB");

/** "a, b and c", or "a, b, c and 4 more". */
export function listed(names: readonly string[], most = 3): string {
  const shown = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return listFormat.format(shown);
}

/** "12% to 48%". */
export function rateRange({ low, high }: Interval): string {
  return `${percent(low, 0)} to ${percent(high, 0)}`;
}

/** "-3.2 to +5.0", in points. */
export function gapRange({ low, high }: Interval): string {
  return `${signedPoints(low)} to ${signedPoints(high)}`;
}

export function signedPoints(difference: number): string {
  return (difference * 100).toLocaleString("en-US", {
    signDisplay: "exceptZero",
    minimumFractionDigits: 1,
    maximumFractionDigits: 1,
  });
}

export function pValue(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(p < 0.1 ? 3 : 2)}`;
}

/** An estimate, without digits that would feign precision. */
export function roughly(amount: number): number {
  return Number(amount.toPrecision(2));
}

/** The sentences that apply. */
export function sentences(...candidates: (string | false | null | undefined)[]): string[] {
  return candidates.filter((candidate) => typeof candidate === "string");
}

/** An estimated chance, which is never certain. */
export function chance(estimate: number): string {
  return percent(Math.min(0.99, estimate), 0);
}
