import { INSIDE } from "../../../domain/inside.js";
import { quoted } from "../../shell.js";
import { parseCaseLines } from "./case-lines.js";
import { NOTE_FOLDER } from "./folder.js";
import { isProgram, type JavaScriptRunner } from "./runner.js";

export const mocha: JavaScriptRunner = {
  name: "mocha",
  module: "mocha",
  program: ["mocha"],
  recognise: ([program]) => (isProgram(program, "(ts-)?mocha") ? 1 : 0),
  valued:
    /^(-[rRtsugfOjnp]|--(require|reporter(-options?)?|timeouts?|slow|ui|grep|fgrep|config|package|opts|file|ignore|exclude|extension|compilers|globals?|retries|jobs|node-option|loader|experimental-loader|import|project|spec|watch-(files|extensions|ignore)))$/,
  unwanted: /^(-[ROwb]|--(reporter(-options?)?|watch.*|bail|exit|no-exit|spec))$/,
  configFile: /^\.mocharc/,
  runsEverything: (settings) => /\bspec['"]?\s*:/.test(settings),
  command({ start, files, settings, major }) {
    const flags = [`--reporter "${INSIDE.programs}/mocha-reporter.cjs"`];
    if (major === undefined || major >= 4) flags.push("--exit");
    if (/\bbail['"]?\s*:/.test(settings)) flags.push("--no-bail");
    return `${NOTE_FOLDER}; ${start} ${flags.join(" ")} ${quoted(...files)}`;
  },
  parse: parseCaseLines,
};
