import { failingCalls, type PlantedTest, type Planting } from "../language.js";
import { DEFINES_TESTS } from "./roles.js";

const ASSERTIONS: [RegExp, string][] = [
  [/^assert(Equals?|Is|AlmostEqual|Greater)$|^assert_(array_|almost_)?equal$|^assert_allclose$/, "1, 2"],
  [/^assert(NotEqual|IsNot|Less)$/, "1, 1"],
  [/^assert(True|IsNone)$/, "False"],
  [/^assertIsInstance$/, "1, str"],
  [/^assertContains$/, 'None, "a"'],
  [/^assertFalse$/, "True"],
  [/^assertIsNotNone$/, "None"],
  [/^assert(In|Regex|MultiLineEqual)$/, '"a", "b"'],
  [/^assertNotIn$/, '"a", "a"'],
  [/^assert(List|Count|Sequence)Equal$/, "[1], [2]"],
  [/^assertDictEqual$/, "{1: 1}, {}"],
  [/^(assertRaises|raises)$/, "KeyError, int"],
  [/^assertRaisesRegex$/, 'KeyError, "a", int'],
];
const CALLEE = /\b(?:self\.assert\w+|pytest\.raises|\w+\.testing\.assert_\w+)(?=\()/g;
const BASE_CLASS = /^class \w+\((?:[\w.]+, *)*?([\w.]*TestCase)\b/m;

export const planting: Planting = {
  failures: (source) => [
    ...(/\bself\.assert/.test(source) ? ["self.fail()"] : []),
    "assert 1 == 2",
    ...(source.includes("pytest.approx(") ? ["assert 1 == pytest.approx(2)"] : []),
    ...failingCalls(source, CALLEE, ASSERTIONS),
  ],
  plant(_path, source, tests) {
    if (!DEFINES_TESTS.test(source)) return undefined;
    const base = BASE_CLASS.exec(source)?.[1];
    const methods = tests.filter(
      ({ body }) => body.startsWith("self.") || (base && !/^(async )?def test/m.test(source)),
    );
    const functions = tests.filter((test) => !methods.includes(test));
    // unittest runs classes in the order of their names, and this one should follow whatever the others set off.
    const heading = `\n\nclass ZzMustFail(${base ?? '__import__("unittest").TestCase'}):`;
    const parts = [
      ...functions.map(({ name, body }) => `\n\ndef ${name}():\n    ${body}\n`),
      ...(methods.length > 0 ? [heading, ...methods.map(asMethod)] : []),
    ];
    return { at: source.length, text: parts.join("") };
  },
};

function asMethod({ name, body }: PlantedTest): string {
  return `\n    def ${name}(self):\n        ${body}\n`;
}
