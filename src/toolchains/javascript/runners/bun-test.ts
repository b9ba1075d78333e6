import { parseJunit } from "../../reports/junit.js";
import { quoted } from "../../shell.js";
import type { JavaScriptRunner } from "./runner.js";

export const bunTest: JavaScriptRunner = {
  name: "bun:test",
  module: "bun:test",
  program: ["bun", "test"],
  recognise: ([program, command]) => (program === "bun" && command === "test" ? 2 : 0),
  valued:
    /^(-[rt]|--(preload|timeout|test-name-pattern|env-file|conditions|reporter(-outfile)?|coverage-(dir|reporter)))$/,
  unwanted: /^(-u|--(watch|bail|update-snapshots|reporter.*|coverage.*))$/,
  configFile: /^bunfig\.toml$/,
  findsTests: true,
  // Without `./`, Bun takes a path as a filter.
  command: ({ start, files }) =>
    `${start} --reporter=junit --reporter-outfile="$MERGERATE_REPORTS/report.xml" ${quoted(...files.map((file) => `./${file}`))}`,
  parse: parseJunit,
};
