import { INSIDE } from "../../../domain/inside.js";
import { quoted } from "../../shell.js";
import { NOTE_FOLDER } from "./folder.js";
import { JEST_REPORT, parseJestReport } from "./jest-report.js";
import { isProgram, type JavaScriptRunner } from "./runner.js";

export const vitest: JavaScriptRunner = {
  name: "vitest",
  module: "vitest",
  program: ["vitest"],
  recognise([program, command = ""]) {
    if (!isProgram(program, "vitest") || ["bench", "typecheck", "list"].includes(command)) return 0;
    return ["run", "watch", "dev"].includes(command) ? 2 : 1;
  },
  valued:
    /^(-[crt]|--(config|root|dir|mode|project|environment|pool|exclude|reporter|outputFile.*|bail|retry|shard|(max|min)-?[wW]orkers|(test|hook)-?[tT]imeout|testNamePattern|workspace|coverage\.(provider|reporter|include|exclude)))$/,
  unwanted:
    /^(-[wu]|--(run|watch|ui|update|reporter|outputFile.*|coverage.*|bail|shard|changed|typecheck(\.enabled)?))$/,
  configFile: /^(vitest|vite)\.(config|workspace|projects)\./,
  findsTests: true,
  command({ start, files, settings, typeTests }) {
    const flags = ["--run", `--outputFile=${JEST_REPORT}`];
    if (/coverage/.test(settings)) flags.push("--coverage.enabled=false");
    if (/\bbail\b/.test(settings)) flags.push("--bail=0");
    // Checking types takes many times as long as the tests, so hidden tests get it only when they are about them.
    if (/--typecheck\b|typecheck\W+[^}]*\benabled\W+true/.test(settings))
      flags.push(typeTests ? "--typecheck.enabled" : `--reporter="${INSIDE.programs}/vitest-no-types.mjs"`);
    // A flag of ours comes first, since a last one of theirs, such as --silent, could take a file as its value.
    return `${NOTE_FOLDER}; ${start} --reporter=json ${quoted(...files)} ${flags.join(" ")}`;
  },
  parse: parseJestReport,
};
