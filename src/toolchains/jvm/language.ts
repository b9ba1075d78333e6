import { failingCalls, type Language, type Planting, type Shipping } from "../language.js";
import { TEST_SOURCE } from "./sources.js";
import { syntax } from "./syntax.js";

const shipping: Shipping = {
  isCollected: (path) => TEST_SOURCE.test(path),
  // The build compiles whole folders, whoever imports what.
  importsOf: () => [],
  moduleOf: (path) => path,
  publishes: async (path) => (/(^|\/)src\/main\//.test(path) ? "names" : undefined),
};

const ASSERTIONS: [RegExp, string][] = [
  [/^assert(Equals|Same)$/, '"a", "b"'],
  [/^assertNotEquals$/, '"a", "a"'],
  [/^assertArrayEquals$/, "new int[] {1}, new int[] {2}"],
  [/^assertTrue$/, "false"],
  [/^assertFalse$/, "true"],
  [/^assertNull$/, '"a"'],
  [/^assertNotNull$/, "(Object) null"],
  [/^assertThrows$/, "RuntimeException.class, () -> {}"],
];

const planting: Planting = {
  failures: (source) => [
    "throw new AssertionError()",
    ...failingCalls(source, /(?<![\w.])(?:\w+\.)*assert\w+(?=\()/g, ASSERTIONS),
    // Java chooses among overloads by type, so a stand-in may weaken only the one for numbers.
    ...failingCalls(source, /(?<![\w.])(?:\w+\.)*assertEquals(?=\()/g, [[/./, "1, 2"]]),
    ...(/\bassertThat\(/.test(source) && source.includes(".isEqualTo(")
      ? ["assertThat(1).isEqualTo(2)"]
      : []),
  ],
  plant(path, source, tests) {
    const opening = new RegExp(`\\bclass ${/\w+(?=\.java$)/.exec(path)?.[0]}\\b[^{};]*\\{`).exec(source);
    const usesJupiter = source.includes("org.junit.jupiter");
    // JUnit 3 knows its tests by their names.
    const annotation = usesJupiter
      ? "@org.junit.jupiter.api.Test"
      : (/@([\w.]+\.)?Test\b/.exec(source)?.[0] ?? "");
    if (!opening || !/@[\w.]*Test\b|\bvoid test/.test(source)) return undefined;
    const text = tests
      .map(({ name, body }) => `\n  ${annotation} public void ${name}() { ${body}; }\n`)
      .join("");
    return { at: opening.index + opening[0].length, text };
  },
};

export const language: Language = { extensions: ["java"], syntax, shipping, planting };
