import { crc32, deflateRawSync } from "node:zlib";
import { readResults } from "../../src/exchange/read-results.js";
import { temporaryFolder, writeFiles } from "./folders.js";

/** Writes the files to a temporary folder and reads them, or only the `paths` among them. */
export async function resultsOf(files, { paths = Object.keys(files), ...options } = {}) {
  await using folder = temporaryFolder();
  writeFiles(folder.path, files);
  return await readResults(paths, { ...options, directory: folder.path });
}

/** Each observation as "system task attempt resolved", in order. */
export function outcomes({ observations }) {
  return observations
    .map(({ system, task, attempt, resolved }) => `${system} ${task} ${attempt} ${resolved}`)
    .sort();
}

export function messages({ notices }) {
  return notices.map(({ message }) => message).join("\n");
}

export function jsonLines(...records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

function littleEndian(...fields) {
  return Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

const ZSTD_FRAME_START = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38]);
const ZSTD_BLOCK = 128 * 1024;

/** Two zstd frames of one raw block each, since Inspect writes a large member as several. */
export function zstdMember(text) {
  const bytes = Buffer.from(text);
  const frame = (part) => [ZSTD_FRAME_START, littleEndian([3, part.length * 8 + 1]), part];
  return {
    method: 93,
    size: bytes.length,
    data: Buffer.concat([...frame(bytes.subarray(0, 9)), ...frame(bytes.subarray(9))]),
  };
}

/** A few kilobytes of zstd that unpack to a gigabyte of spaces, and declare `size`. */
export function zstdBomb(size) {
  const blocks = Array.from({ length: 8192 }, () => littleEndian([3, ZSTD_BLOCK * 8 + 2], [1, 32]));
  return { method: 93, size, data: Buffer.concat([ZSTD_FRAME_START, ...blocks, littleEndian([3, 1])]) };
}

export function deflatedMember(text, size = Buffer.byteLength(text)) {
  return { method: 8, size, data: deflateRawSync(text), checksum: crc32(text) };
}

/** No ZIP library writes zstd members or false sizes. */
export function zipOf(members) {
  const [bodies, directory] = [[], []];
  for (const [name, { method, size, data, checksum = 0 }] of Object.entries(members)) {
    const facts = littleEndian(
      [2, 20],
      [2, 0],
      [2, method],
      [4, 0],
      [4, checksum],
      [4, data.length],
      [4, size],
      [2, name.length],
      [2, 0],
    );
    const offset = Buffer.concat(bodies).length;
    bodies.push(Buffer.from("PK\x03\x04"), facts, Buffer.from(name), data);
    directory.push(
      Buffer.from("PK\x01\x02\x14\x00"),
      facts,
      Buffer.alloc(10),
      littleEndian([4, offset]),
      Buffer.from(name),
    );
  }
  const [body, listing, count] = [
    Buffer.concat(bodies),
    Buffer.concat(directory),
    Object.keys(members).length,
  ];
  const end = littleEndian([4, 0], [2, count], [2, count], [4, listing.length], [4, body.length], [2, 0]);
  return Buffer.concat([body, listing, Buffer.from("PK\x05\x06"), end]);
}

export function harborTrial(task, reward, more = {}) {
  return JSON.stringify({
    task_name: task,
    trial_name: `${task}__x`,
    started_at: "2025-01-14T10:00:00Z",
    agent_info: { name: "terminus", version: "1", model_info: { name: "opus" } },
    verifier_result: reward === null ? null : { rewards: { reward } },
    ...more,
  });
}

export function inspectLog(samples, more = {}) {
  return {
    version: 2,
    status: "success",
    eval: { task: "fixes", task_id: "x", model: "opus" },
    samples,
    ...more,
  };
}

export function inspectSample(id, value, more = {}) {
  return { id, epoch: 1, scores: value === undefined ? {} : { tests: { value } }, ...more };
}

export function terminalBenchTrial(task_id, is_resolved, more = {}) {
  return {
    trial_name: `${task_id}.1-of-1`,
    task_id,
    is_resolved,
    failure_mode: "unset",
    parser_results: {},
    ...more,
  };
}

export function promptfooResult(description, success, more = {}) {
  const testCase = { description, vars: { question: description } };
  return {
    provider: { id: "opus", label: "" },
    prompt: { label: "plain" },
    promptIdx: 0,
    testCase,
    success,
    ...more,
  };
}
