import { counted } from "../../domain/figures.js";
import type { Cleaned } from "../../workspace/cache/entries.js";

const NOUNS = { environment: "environment", "failed-install": "failed install", downloads: "download cache" };

export function cleaningText({ cache, dryRun, removed, freedBytes, keptBytes, inUse }: Cleaned): string {
  const things = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const amount = removed.filter((entry) => entry.kind === kind).length;
    return amount > 0 ? [counted(amount, noun)] : [];
  });
  return [
    things.length > 0
      ? `${dryRun ? "Would remove" : "Removed"} ${things.join(", ")}: ${megabytes(freedBytes)}.`
      : "There was nothing to remove.",
    `${megabytes(keptBytes)} of installs and downloads ${dryRun ? "would remain" : "remain"} in ${cache}.`,
    ...(inUse > 0
      ? [
          `Another mergerate command is running, so ${counted(inUse, "entry", "entries")} that it may need stayed.`,
        ]
      : []),
  ].join("\n");
}

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6).toLocaleString("en-US")} MB`;
}
