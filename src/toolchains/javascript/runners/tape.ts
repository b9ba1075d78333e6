import { INSIDE } from "../../../domain/inside.js";
import { quoted } from "../../shell.js";
import { parseCaseLines } from "./case-lines.js";
import { NOTE_FOLDER } from "./folder.js";
import { isProgram, type JavaScriptRunner } from "./runner.js";

export const tape: JavaScriptRunner = {
  name: "tape",
  module: "tape",
  program: ["tape"],
  recognise: ([program]) => (isProgram(program, "tape") ? 1 : 0),
  valued: /^(-[ri]|--(require|ignore(-pattern)?))$/,
  unwanted: /^--strict$/,
  // One file at a time, since tape does not know which file a test is in.
  command({ start, files }) {
    const one = `${start} -r "${INSIDE.programs}/tape-reporter.cjs" "$f" || status=1`;
    return `${NOTE_FOLDER}; status=0; for f in ${quoted(...files)}; do ${one}; done; exit $status`;
  },
  parse: parseCaseLines,
};
