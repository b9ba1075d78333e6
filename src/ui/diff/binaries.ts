import { constants, inflateSync } from "node:zlib";
import { counted } from "../../domain/figures.js";
import { parsedFiles } from "./files.js";

export interface Binary {
  /** A sentence. */
  sizes: string;
  /** The hash of an added or deleted file, by which a move is known. */
  blob?: string | undefined;
}

const BASE_85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/** Enough of a compressed delta to reach the size at its start. */
const LINES_READ = 20;

/** A patch's binary files, by path. */
export function binariesIn(patch: string): Map<string, Binary> {
  const binaries = new Map<string, Binary>();
  for (const section of patch.split(/(?<=\n)(?=diff --git )/)) {
    const [head = "", body] = section.split(/\n(?:GIT binary patch\n|Binary files )/, 2);
    const [file] = body === undefined ? [] : parsedFiles(`${head}\n`);
    if (!file || !body) continue;
    // The first part gives the new file, and the second gives the old one back.
    const [after, before] = body.split("\n\n", 2).map(sizeIn);
    const known = { added: after, deleted: before, changed: before && after && `from ${before} to ${after}` };
    const size = known[file.status as keyof typeof known];
    const blob = /\nindex (?:0+\.\.(\w+)|(\w+)\.\.0+\b)/.exec(head);
    binaries.set(file.path, {
      sizes: size ? `A binary file, ${size}.` : "A binary file.",
      blob: blob?.[1] ?? blob?.[2],
    });
  }
  return binaries;
}

/** The size of the file that one part of a binary patch makes. */
function sizeIn(part: string): string | undefined {
  const [head = "", ...lines] = part.split("\n", LINES_READ);
  const [kind, size] = head.split(" ");
  if (kind === "literal") return counted(Number(size), "byte");
  if (kind !== "delta") return undefined;
  try {
    const delta = inflateSync(Buffer.concat(lines.map(decoded)), { finishFlush: constants.Z_SYNC_FLUSH });
    // It opens with the old size and the new, each in groups of seven bits, of which the last has no high bit.
    const rest = delta.subarray(delta.findIndex((byte) => byte < 128) + 1);
    const groups = rest.subarray(0, rest.findIndex((byte) => byte < 128) + 1);
    return counted(
      groups.reduceRight((total, byte) => total * 128 + (byte % 128), 0),
      "byte",
    );
  } catch {
    // An imported prediction can be any text that an agent printed.
    return undefined;
  }
}

/** A line is a letter for its length, and then five digits for every four bytes. */
function decoded(line: string): Buffer {
  const groups = line.slice(1).match(/.{5}/g) ?? [];
  const bytes = Buffer.alloc(4 * groups.length);
  for (const [at, group] of groups.entries())
    bytes.writeUInt32BE(
      [...group].reduce((total, digit) => total * 85 + BASE_85.indexOf(digit), 0),
      4 * at,
    );
  return bytes;
}
