/** Why an attempt failed. It has the first of these causes that holds. */
export const FAILURE_MEANINGS = {
  capped: "a cap stopped it before it was done",
  crashed: "its program crashed",
  "no-change": "it changed nothing",
  tampered: "it tampered with the tests",
  build: "the patch did not apply or build",
  "broke-others": "the hidden tests passed but others broke",
  "wrong-place": "it touched none of the source files of the human's fix",
  partly: "only some of the hidden tests passed",
  "not-fixed": "it changed the right files without fixing the fault",
};

export type Failure = keyof typeof FAILURE_MEANINGS;

export const FAILURES = Object.keys(FAILURE_MEANINGS) as Failure[];
