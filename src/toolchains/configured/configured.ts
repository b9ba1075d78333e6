import { posix } from "node:path";
import { isCode } from "../file-kinds.js";
import { parseJunit } from "../reports/junit.js";
import { parseTap } from "../reports/tap.js";
import type { FileRole, Report, TestCase, Toolchain } from "../toolchain.js";
import { ruby } from "./runtime.js";

export const CONFIGURED = "configured";
/** Where the test command's standard output is kept among its reports. */
export const OUTPUT_REPORT = "standard-output";

const TEST =
  /(^|\/)(tests?|specs?|t|testdata)\/|(^|\/)test[_-][^/]+$|[._-](tests?|spec)\.\w+$|[a-z]Tests?\.\w+$|\.(t|bats)$/;
const TEST_CONFIG = /^(\.rspec|\.proverc|\.busted|phpunit\.xml(\.dist)?|.+\.runsettings)$/;
const MANIFEST =
  /^(Gemfile(\.lock)?|.+\.gemspec|composer\.(json|lock)|mix\.(exs|lock)|pubspec\.(yaml|lock)|Package\.(swift|resolved)|cpanfile(\.snapshot)?|.+\.([cf]sproj|sln|cabal|rockspec)|packages\.lock\.json|stack\.yaml|rebar\.(config|lock)|deps\.edn|build\.sbt|requirements.*\.txt)$/;

/** A loop over test files prints one TAP stream after another, and a parser stops at the end of the first. */
const STREAM_START =
  /^(?=TAP version \d+$)|(?<=^1\.\.\d+\n)(?=(?:not )?ok 1\b)|^(?=1\.\.\d+\n(?:not )?ok 1\b)/m;

/** Any language, through the commands in mergerate.yaml. It detects nothing: see `withOverrides`. */
export const configured: Toolchain = {
  name: CONFIGURED,
  runtime: ruby,
  runners: [{ name: CONFIGURED, parse }],
  roleOf,
  detect: async () => undefined,
  layTests: (_path, patched) => patched,
};

function roleOf(path: string): FileRole | undefined {
  if (TEST_CONFIG.test(posix.basename(path))) return "test-config";
  if (TEST.test(path)) return "test";
  if (MANIFEST.test(posix.basename(path))) return "manifest";
  return isCode(path) ? "source" : undefined;
}

/** Report files outrank standard output, which the code under test prints to as well. */
function parse(reports: Report[]): TestCase[] {
  const files = reports.filter(({ name }) => /\.(xml|tap)$/.test(name));
  if (files.length === 0) return parseOutput(reports.find(({ name }) => name === OUTPUT_REPORT)?.text ?? "");
  return files.flatMap((file) =>
    file.name.endsWith(".tap") ? parseTapStreams(file.text) : parseJunit([file]),
  );
}

function parseOutput(output: string): TestCase[] {
  const start = output.search(/<testsuites?[\s>]/);
  const lastTag = output.lastIndexOf("</testsuite");
  if (start < 0 || lastTag < start) return parseTapStreams(output);
  const xml = output.slice(start, output.indexOf(">", lastTag) + 1);
  // A loop over test files prints one document after another.
  return parseJunit([
    { name: "output.xml", text: `<testsuites>${xml.replace(/<\?xml[^<>]*>/g, "")}</testsuites>` },
  ]);
}

function parseTapStreams(text: string): TestCase[] {
  return text.split(STREAM_START).flatMap((stream) => parseTap(stream));
}
