import { failingCalls, groupsIn, type Planting } from "../language.js";

const ASSERTIONS: [RegExp, string][] = [
  [/^((deep)?(strict)?(equals?|same)|is)$/i, "1, 2"],
  [/^not((deep)?(strict)?(equal|same))?$/i, "1, 1"],
  [/^(assert|ok|true|truthy|isTrue|isOk)$/, "false"],
  [/^(false|falsy|notOk|isFalse)$/, "true"],
  [/^(throws|throwsAsync|rejects)$/, "function () { return Promise.resolve(); }"],
  [/^(doesNotThrow|notThrows)$/, "function () { throw new Error(); }"],
  [/^(match|regex)$/, '"a", /b/'],
  [/^(like|has|include|partialDeepStrictEqual)$/, "{ a: 1 }, { a: 2 }"],
];
/** The value for `expect`, and what follows the matcher. Chai's words are looked up as Jest would spell them. */
const MATCHERS: [RegExp, string, string][] = [
  [/^to(be|(deep|strict)?(equals?|eql?)|becloseto|begreaterthan)$/i, "1", "(2)"],
  [/^nottobe$|^(notto|tonot)(deep|strict)?(equal|eql)$/i, "1", "(1)"],
  [/^(notto|tonot)throw$/i, "function () { throw new Error(); }", "()"],
  [/^toBe(Truthy|Null|Undefined)$/, "0", "()"],
  [/^toBeFalsy$/, "1", "()"],
  [/^tobe(true|false|null|undefined|ok)$/, "0", ""],
  [/^tothrow(error)?$/i, "function () {}", "()"],
  [/^to(contain|include|haveproperty)$/i, '"a"', '("b")'],
  [/^tomatch$/i, '"a"', "(/b/)"],
  [/^toMatchObject$/, "{ a: 1 }", "({ a: 2 })"],
  [/^to(HaveBeen|Be)Called(With|Times)?$/, "function () {}", "(1)"],
  [/^toBeInstanceOf$/, "1", "(Array)"],
  [/^tohavelength(of)?$/i, "[]", "(1)"],
];

const METHOD = /(?<![\w.])(?:(?:t\.)?assert(?:\.strict)?(?:\.\w+)?|t\.\w+)(?=\()/g;
const NAMED_IMPORTS = /\{([\w\s,]+)\}\s*(?:from\s*|=\s*require\()["'](?:node:)?assert\b/g;
const CHAIN = /\)\s*\.(?:(?:resolves|rejects)\.)?((?:to|not)[\w.]*)/g;
const TEST_CALL = /^[ \t]*(?:await )?(it|test|tape|(?:t|tap)\.test)(?:\.\w+)*\(/m;
/** A helper in another file may do the asserting. */
const BUILT_IN = ["equal", "strictEqual", "deepEqual", "deepStrictEqual"].map(
  (name) => `process.getBuiltinModule("assert").${name}(1, 2)`,
);

export const planting: Planting = {
  failures: (source) => [
    'throw new Error("must fail")',
    ...[
      ...failingCalls(source, METHOD, ASSERTIONS),
      ...failingCalls(groupsIn(source, NAMED_IMPORTS).join(), /\w+/g, ASSERTIONS),
      ...failingExpectations(source),
      ...(/\)\s*\.should\b/.test(source) ? ["(1).should.equal(2)", "[1].should.eql([2])"] : []),
      ...BUILT_IN,
      // tap ends a test when its promise does.
    ].map((call) => `return Promise.resolve(${call})`),
  ],
  plant(_path, source, tests) {
    const define = TEST_CALL.exec(source)?.[1];
    // A declared parameter would be taken for a callback by Mocha and Jest.
    const lines = tests.map(
      ({ name, body }) =>
        `\n// @ts-ignore\n;${define}("${name}", function () { var t = arguments[0]; ${body}; });\n`,
    );
    return define === undefined ? undefined : { at: source.length, text: lines.join("") };
  },
};

function failingExpectations(source: string): string[] {
  return [...new Set(groupsIn(source, CHAIN))].flatMap((chain) => {
    const [, value, given] = MATCHERS.find(([names]) => names.test(chain.replaceAll(".", ""))) ?? [];
    return value === undefined ? [] : `expect(${value}).${chain}${given}`;
  });
}
