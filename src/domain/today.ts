/** The date in UTC, as every sandbox sees it, such as 2025-01-31. */
export function today(): string {
  return new Date().toISOString().slice(0, "YYYY-MM-DD".length);
}
