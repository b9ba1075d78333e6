import { z } from "zod";
import { showingFailures } from "../reports/failure-output.js";
import { quoted } from "../shell.js";
import type { Report, TestCase, TestRunner } from "../toolchain.js";

const TestEvent = z.object({ type: z.string(), event: z.string(), name: z.string().optional() });

const STATUSES: Record<string, TestCase["status"]> = { ok: "passed", failed: "failed", ignored: "skipped" };

export const libtest: TestRunner = { name: "libtest", parse };

/** A test may pass under the default features and fail under others, so there it has a name of its own. */
export function cargoTest(targets: string[], features: string[]): string {
  const hasFeatures = features.length > 0;
  const runner = ["sh", "-c", binaryRunner(hasFeatures ? " with features" : "")];
  const words = ["cargo", "test", "--offline", "--no-fail-fast"];
  words.push("--config", `target."cfg(all())".runner=${JSON.stringify(runner)}`, ...targets);
  if (hasFeatures) words.push("--features", features.join(","));
  return showingFailures(quoted(...words));
}

/**
 * Cargo starts each test binary through this, and its report is named `CRATE.BINARY.json`. The harness prints JSON
 * only under RUSTC_BOOTSTRAP, which is set here and not for Cargo, where it would change what is compiled.
 */
function binaryRunner(suffix: string): string {
  const binary = '$(basename "$0" | sed "s/-[^-]*$//")';
  const report = `"$MERGERATE_REPORTS/$CARGO_PKG_NAME.${binary}${suffix}.json"`;
  return `RUSTC_BOOTSTRAP=1 exec "$0" -Zunstable-options --format json >> ${report}`;
}

/** A test may write past the harness's capture, even half a line, so the events are picked out of what it wrote. */
function parse(reports: Report[]): TestCase[] {
  return reports.flatMap(({ name, text }) => {
    const owners = name.split(".").slice(0, -1);
    const lines = text.split("\n").slice(0, -1);
    return lines.flatMap((line) => {
      const start = line.lastIndexOf('{ "type": "test"');
      if (start < 0) return [];
      const event = TestEvent.parse(JSON.parse(line.slice(start)));
      const status = STATUSES[event.event];
      return status ? [{ id: [...owners, event.name].join(" > "), status }] : [];
    });
  });
}
