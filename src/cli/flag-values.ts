import { InvalidArgumentError } from "commander";

function numberWhere(accepts: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (Number.isFinite(value) && accepts(value)) return value;
    throw new InvalidArgumentError(`Give ${expected}.`);
  };
}

export const count = numberWhere(
  (value) => Number.isSafeInteger(value) && value > 0,
  "a whole number above 0",
);
export const integer = numberWhere(Number.isSafeInteger, "a whole number");
export const dollars = numberWhere((value) => value > 0, "an amount of US dollars above 0, such as 12.50");
export const port = numberWhere(
  (value) => Number.isInteger(value) && value >= 0 && value < 65_536,
  "a port up to 65535",
);
export const fraction = numberWhere((value) => value > 0 && value <= 1, "a fraction above 0, such as 0.2");

/** Points of pass rate, as a fraction. Below half a point, a fraction was most likely meant. */
export function points(text: string): number {
  const accepts = (value: number): boolean => value === 0 || (value >= 0.5 && value < 100);
  return numberWhere(accepts, "points of pass rate, such as 5 for 5%")(text) / 100;
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
