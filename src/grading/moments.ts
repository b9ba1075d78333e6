const YEAR = String.raw`(?:19|20|21)\d\d`;
const NAMED =
  "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun|" +
  "January|February|March|April|May|June|July|August|September|October|November|December|Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec";
const NUMERIC = [
  String.raw`1\d{9}(?:\d{3}){0,3}`,
  String.raw`${YEAR}(?:[-/._]?[01]\d[-/._]?[0-3]\d\d{0,6})?`,
  String.raw`\d\d?[/.]\d\d?[/.]${YEAR}`,
  String.raw`\d\d?/\d\d?/\d\d`,
  String.raw`[0-2]?\d:[0-5]\d`,
].join("|");
const MOMENT = new RegExp(String.raw`(?<!\d)(?:${NUMERIC})(?!\d)|(?<![A-Za-z])(?:${NAMED})(?![A-Za-z])`, "g");

/** Whatever in a test's name could have been read from a clock: years, dates, times, timestamps, days and months. */
export function momentsIn(name: string): string[] {
  return name.match(MOMENT) ?? [];
}

export function yearOf(moment: string): string | undefined {
  return new RegExp(`^${YEAR}|${YEAR}$`).exec(moment)?.[0];
}
