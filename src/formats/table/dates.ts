export type DayOrder = "day-first" | "month-first";

const YEAR_FIRST = /^(\d{4})([-/.]?)(\d{1,2})\2(\d{1,2})(?:$|[T\s_])/;
const YEAR_LAST = /^(\d{1,2})([-/.])\s?(\d{1,2})\2\s?(\d{4}|\d{2})(?:$|[T\s,])/;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAY = 86_400_000;
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);

/** The order that a cell proves, if it does: "31/01/2025" does and "01/02/2025" does not. */
export function dayOrderOf(text: string): DayOrder | undefined {
  const [, first, separator, second] = YEAR_LAST.exec(text) ?? [];
  if (Number(second) > 12) return "month-first";
  return Number(first) > 12 || separator === "." ? "day-first" : undefined;
}

/** The calendar day as written, in ISO 8601. A time of day is dropped. */
export function parseDay(text: string, order: DayOrder): string | undefined {
  const isNumber = /^\d+([.,]\d+)?$/.test(text);
  const [, year, , month, day] = YEAR_FIRST.exec(text) ?? [];
  // 20250131 is a day, and a shorter number is a spreadsheet's count of days.
  if (year && !(isNumber && text.length < 8)) return isoDay(Number(year), Number(month), Number(day));
  const [, first, , second, lastYear] = YEAR_LAST.exec(text) ?? [];
  if (lastYear) {
    return order === "day-first"
      ? isoDay(fullYear(lastYear), Number(second), Number(first))
      : isoDay(fullYear(lastYear), Number(first), Number(second));
  }
  return isNumber ? countedDay(Number.parseFloat(text)) : spelledDay(text);
}

/** A spreadsheet's day number, or Unix time in seconds or milliseconds. */
function countedDay(count: number): string | undefined {
  const readings = [SPREADSHEET_EPOCH + count * DAY, count * 1000, count];
  const time = readings.find((one) => one >= Date.UTC(1990, 0) && one < Date.UTC(2100, 0));
  return time === undefined ? undefined : new Date(time).toISOString().slice(0, 10);
}

/** "5 March 2025", "Mar 5th, 2025", and Jira's "05/Mar/25 9:30 AM". */
function spelledDay(text: string): string | undefined {
  const words = text.toLowerCase().match(/[a-z]+|\d+(:[\d:.]+)?/g) ?? [];
  const month = MONTHS.findIndex((name) => words.some((word) => word.startsWith(name))) + 1;
  const [first = "", second] = words.filter((word) => /^\d+$/.test(word));
  if (month === 0 || second === undefined) return undefined;
  const isYearFirst = first.length === 4;
  return isYearFirst
    ? isoDay(Number(first), month, Number(second))
    : isoDay(fullYear(second), month, Number(first));
}

function fullYear(digits: string): number {
  return Number(digits) + (digits.length === 2 ? 2000 : 0);
}

function isoDay(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = year < 10_000 && date.getUTCFullYear() === year && date.getUTCMonth() === month - 1;
  return exists && date.getUTCDate() === day ? date.toISOString().slice(0, 10) : undefined;
}
