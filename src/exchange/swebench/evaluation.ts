import { gzipSync } from "node:zlib";
import { END_OF_TESTS, LOG_PARSER, START_OF_TESTS } from "../../grading/portable/test-log.js";

/** Writes the files on standard input into a new folder, and prints its path. */
const UNPACK = [
  'const fs = require("fs"), folder = fs.mkdtempSync(require("os").tmpdir() + "/kit-")',
  'const files = JSON.parse(require("zlib").gunzipSync(Buffer.from(fs.readFileSync(0, "utf8"), "base64")))',
  'for (const name in files) fs.writeFileSync(folder + "/" + name, files[name], "latin1")',
  "console.log(folder)",
].join("; ");

interface Evaluation {
  image: string;
  /** They travel inside the script, since the image is also the agent's. */
  files: Record<string, Buffer>;
  /** The file that Node runs, with a folder as its argument. */
  program: string;
  /** The file of `tapLines` that it leaves in that folder. */
  results: string;
}

/** The fields that the current harness needs besides the classic twelve. */
export function evaluationFields({ image, files, program, results }: Evaluation): object {
  const texts = Object.entries(files).map(([name, bytes]) => [name, bytes.toString("latin1")]);
  const script = [
    "#!/bin/bash",
    "set -uxo pipefail",
    "set +x",
    `kit=$(node -e '${UNPACK}' <<'END_OF_KIT'`,
    gzipSync(JSON.stringify(Object.fromEntries(texts))).toString("base64"),
    "END_OF_KIT",
    ")",
    `node "$kit/${program}" "$kit/verdict" || exit`,
    `echo '${START_OF_TESTS}'`,
    `cat "$kit/verdict/${results}"`,
    `echo '${END_OF_TESTS}'`,
    "",
  ];
  return { image, log_parser: LOG_PARSER, eval_type: "pass_and_fail", eval_script: script.join("\n") };
}
