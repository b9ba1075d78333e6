import { parseTap } from "../../reports/tap.js";
import type { TestCase } from "../../toolchain.js";
import { isProgram, type JavaScriptRunner } from "./runner.js";
import { parseTapFiles, tapCommand } from "./tap-files.js";

export const tap: JavaScriptRunner = {
  name: "tap",
  module: "tap",
  program: ["tap"],
  recognise([program, command]) {
    if (!isProgram(program, "tap")) return 0;
    return command === "run" ? 2 : 1;
  },
  valued:
    /^(-[Rtjgo]|--(reporter|timeout|jobs|grep|node-arg|test-arg|test-env|before|after|rcfile|output-file|coverage-(report|map)|nyc-arg|branches|lines|functions|statements))$/,
  unwanted:
    /^(-[Rbwo].*|--(reporter|bail|watch|output-file|100|cov|.*coverage.*|nyc-arg|branches|lines|functions|statements))$/,
  configFile: /^\.taprc$/,
  command: ({ start, files, major = 18 }) => tapCommand(`${start} ${withoutCoverage(major)} -Rtap`, files),
  parse: (reports, suite) => parseTapFiles(reports, suite, parseFile),
};

function withoutCoverage(major: number): string {
  if (major >= 18) return "--disable-coverage --allow-empty-coverage";
  return major >= 15 ? "--no-coverage --no-check-coverage" : "--no-coverage";
}

/** The file is the outermost subtest. It is a test itself only where it holds assertions and no subtests. */
function parseFile(text: string, file: string): TestCase[] {
  const cases = parseTap(text, "assertions");
  const inner = cases.filter(({ id }) => id !== file);
  if (inner.length > 0) return inner.map(({ id, status }) => ({ id: id.replace(`${file} > `, ""), status }));
  const assertions = parseTap(text).length - cases.length;
  return assertions > 0 ? cases.map(({ status }) => ({ id: `${assertions} assertions`, status })) : [];
}
