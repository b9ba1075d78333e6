import { XMLParser } from "fast-xml-parser";
import type { Report, TestCase } from "../toolchain.js";
import { timeoutIn } from "./timeouts.js";

interface Element {
  "@name"?: string;
  "@classname"?: string;
  "@status"?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: { "@message"?: string };
  error?: { "@message"?: string };
  skipped?: unknown;
}

/** The test cases of every `.xml` report, each named by its class, or else its suites, and its own name. */
export function parseJunit(reports: Report[]): TestCase[] {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    htmlEntities: true,
    isArray: (name) => ["testsuites", "testsuite", "testcase"].includes(name),
    // Captured output can be huge, and says nothing about the result.
    stopNodes: ["*.system-out", "*.system-err", "*.failure", "*.error", "*.properties"],
  });
  return reports
    .filter(({ name }) => name.endsWith(".xml"))
    .flatMap(({ text }) => casesIn(parser.parse(text, true) as Element, []));
}

function casesIn(element: Element, suites: string[]): TestCase[] {
  const own = (element.testcase ?? []).map((test): TestCase => {
    const owners = test["@classname"] ? [test["@classname"]] : suites;
    const id = [...owners, test["@name"] ?? ""].filter(Boolean).join(" > ");
    return { id, status: statusOf(test), ...timeoutIn((test.failure ?? test.error)?.["@message"]) };
  });
  return [
    ...own,
    ...(element.testsuites ?? []).flatMap((child) => casesIn(child, suites)),
    ...(element.testsuite ?? []).flatMap((child) => casesIn(child, [...suites, child["@name"] ?? ""])),
  ];
}

function statusOf(test: Element): TestCase["status"] {
  if (test.failure !== undefined || test.error !== undefined) return "failed";
  // GoogleTest and CTest mark a disabled test by this attribute alone.
  const didNotRun = ["notrun", "disabled"].includes(test["@status"] ?? "");
  return didNotRun || test.skipped !== undefined ? "skipped" : "passed";
}
