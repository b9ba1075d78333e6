export type DecimalMark = "." | ",";

const PLAIN = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const EITHER_WAY = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = {
  ".": /^[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?$/,
  ",": /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/,
};

function bare(text: string): string {
  return text.replace(/US\$|USD|[$\s'’]/gi, "").replace("−", "-");
}

/** The decimal mark that a cell proves, if it does: "0,5" does and "1,234" does not. */
export function decimalMarkOf(text: string): DecimalMark | undefined {
  const digits = bare(text);
  if (EITHER_WAY.test(digits)) return undefined;
  const fitsPoint = parseNumber(digits, ".") !== undefined;
  const fitsComma = parseNumber(digits, ",") !== undefined;
  if (fitsPoint === fitsComma) return undefined;
  return fitsPoint ? "." : ",";
}

/** Reads "1,234.5", "1.234,5", "$0.75" and "1e-3". */
export function parseNumber(text: string, mark: DecimalMark): number | undefined {
  const digits = bare(text);
  const other = mark === "." ? "," : ".";
  if (digits.includes(other) && !GROUPED[mark].test(digits)) return undefined;
  const plain = digits.replaceAll(other, "").replace(mark, ".");
  return PLAIN.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}
