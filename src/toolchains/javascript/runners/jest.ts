import { quoted } from "../../shell.js";
import { NOTE_FOLDER } from "./folder.js";
import { JEST_REPORT, parseJestReport } from "./jest-report.js";
import { isProgram, type JavaScriptRunner } from "./runner.js";

const WRAPPERS = ["react-scripts", "react-app-rewired", "craco", "tsdx", "dts", "kcd-scripts"];

export const jest: JavaScriptRunner = {
  name: "jest",
  module: "jest",
  program: ["jest"],
  recognise([program = "", command]) {
    if (WRAPPERS.includes(program) && command === "test") return 2;
    return isProgram(program, "jest") ? 1 : 0;
  },
  valued:
    /^(-[ctw]|--(config|rootDir|roots|env|testEnvironment|preset|projects|selectProjects|maxWorkers|testTimeout|testMatch|testRegex|testNamePattern|testPathPatterns?|testPathIgnorePatterns|setupFiles(AfterEnv)?|reporters|outputFile|coverage(Directory|Reporters|Provider|Threshold)|collectCoverageFrom|shard))$/,
  unwanted:
    /^(-[bou]|--(ci|json|watch(All)?|bail|coverage.*|no-coverage|collectCoverage.*|reporters|outputFile|updateSnapshot|onlyChanged|testPathPatterns?|shard|forceExit))$/,
  configFile: /^jest\.config\./,
  findsTests: true,
  command({ start, files }) {
    const flags = `--ci --watchAll=false --coverage=false --bail=0 --forceExit --json --outputFile=${JEST_REPORT}`;
    return `${NOTE_FOLDER}; ${start} ${flags}${files.length > 0 ? ` --runTestsByPath ${quoted(...files)}` : ""}`;
  },
  parse: parseJestReport,
};
