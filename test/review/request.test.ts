import { expect, test } from "vitest";
import { requestHtml } from "../../src/review/page/request-html.js";

const FULL = "The signature was so long that some mail servers refused the";

test.each(["Sign less", "# Sign less", "* Sign less", "sign less."])(
  "a title repeated as %j shows once",
  (again) => {
    expect(requestHtml(`Sign less\n\n${again}\nIt is too long.`)).toBe(
      "<p>Sign less</p>\n<p>It is too long.</p>\n",
    );
  },
);

test("a sentence that only begins with the title stays", () => {
  expect(requestHtml("Sign less\n\nSign less often.")).toContain("Sign less often.");
});

test("wrapped lines are joined, in paragraphs and in lists", () => {
  const html = requestHtml(`Title\n\n${FULL}\naddress.\n\n- ${FULL}\n  address.\n- Another`);
  expect(html).toContain(`<p>${FULL} address.</p>`);
  expect(html).toContain(`<li>${FULL} address.</li>\n<li>Another</li>`);
});

test.each([
  ["short lines", "Expected: 4\nGot: 3", "4<br>Got"],
  [
    "rows of data",
    "Title\n\nname,age,city,country,postcode,telephone,email,notes\nalice,30",
    "notes<br>alice",
  ],
  ["a title with no blank line after it", `${FULL}\nAddresses are short now.`, "the<br>Addresses"],
  ["a log", `Title\n\n${FULL}\n12:00 refused`, "the<br>12:00"],
  [
    "code after a sentence",
    `Title\n\n${FULL}\n    sign()\n      twice()`,
    "the<br>    sign()<br>      twice()",
  ],
  ["indented code", `Title\n\n    ${FULL}\n    address`, `<code>${FULL}\naddress`],
  ["fenced code", `\`\`\`\n${FULL}\naddress\n\`\`\``, `<code>${FULL}\naddress`],
])("the breaks in %s stay", (_name, text, html) => {
  expect(requestHtml(text)).toContain(html);
});

test("markup stays text, even where joining lines completes it", () => {
  expect(requestHtml(`Title\n\n${FULL} <img\nsrc=x onerror="alert(1)"> <script>`)).not.toMatch(
    /<img|<script/,
  );
});
