import { InputError } from "../../domain/errors.js";
import { unknownName } from "../../domain/unknown-name.js";
import { someOf } from "../wording.js";

export interface Alternatives {
  /** Also the name of the flag. */
  kind: "scorer" | "split";
  place: string;
  offered: string[];
  wanted: string | undefined;
  /** What the format's users mean when they name none. */
  usual?: string;
}

/** One of the scorers or splits that a source offers. Where that is a matter of taste, the user must say. */
export function chooseAmong({ kind, place, offered, wanted, usual }: Alternatives): string | undefined {
  const named = (name: string | undefined): string | undefined =>
    offered.find((one) => one.toLowerCase() === name?.toLowerCase());
  if (offered.length === 0) return undefined;
  const chosen = named(wanted ?? usual);
  if (chosen) return chosen;
  if (wanted !== undefined) throw unknownName(`${kind} in ${place}:`, wanted, offered);
  if (offered.length === 1) return offered[0];
  throw new InputError(`${place} has several ${kind}s: ${someOf(offered)}.`, `Choose one with --${kind}.`);
}
