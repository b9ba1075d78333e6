import fc from "fast-check";
import { expect, test } from "vitest";
import { agentMarks } from "../../src/live/marks.js";
import { revertedHashes, revertedPullRequests } from "../../src/live/reverts.js";

const SEEDED = { seed: 1 };
const newlines = fc.constantFrom("\n", "\r\n");

test("a trailer signs a commit for its agent alone, whatever its letter case and neighbours", () => {
  const agents = agentMarks({});
  const key = fc.mixedCase(fc.constant("co-authored-by"));
  const address = fc.mixedCase(fc.constant("noreply@anthropic.com"));
  fc.assert(
    fc.property(fc.string(), key, address, newlines, (subject, trailer, email, newline) => {
      const signers = (...lines) => {
        const commit = { login: "dev", email: "dev@example.invalid", message: lines.join(newline) };
        return agents.filter((marks) => marks.signed(commit)).map(({ name }) => name);
      };
      const colleague = `${trailer}: Dev <other@example.invalid>`;
      expect(signers(subject, "", colleague, `${trailer}: Claude <${email}>`, "")).toEqual(["claude-code"]);
      expect(signers(`${subject} <${email}>`, "", colleague)).toEqual([]);
    }),
    SEEDED,
  );
});

test("a revert names its commit, or a pull request of this repository", () => {
  const hashes = fc.stringMatching(/^[\da-f]{40}$/);
  fc.assert(
    fc.property(fc.string(), hashes, fc.nat(), newlines, (subject, hash, number, newline) => {
      expect(revertedHashes([subject, "", `This reverts commit ${hash}.`].join(newline))).toEqual([hash]);
      const body = [subject, `Reverts Acme/Widgets#${number}`, `Reverts acme/other#${number + 1}`].join(
        newline,
      );
      const pull = { state: "merged", repository: "https://github.com/acme/widgets", body };
      expect([...revertedPullRequests([pull], {})]).toEqual([number]);
    }),
    SEEDED,
  );
});
