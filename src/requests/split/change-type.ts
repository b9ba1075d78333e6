import type { ChangeType } from "../../domain/task.js";
import type { Span } from "./spans.js";

/** Words, with how strongly they speak for a bug (above zero) or a feature (below). */
type Clue = [weight: number, pattern: RegExp];

const FAILURE =
  /\b(bugs?|crash\w*|fail\w*|broken?|breaks?|wrong\w*|incorrect\w*|regression|unexpected\w*|errors?|exceptions?|raises?|throws?|panics?|hangs?|leaks?|ignore[sd]|invalid|inconsisten\w+|mislead\w+|false positive|no longer|flaky|corrupt\w*|los[et]s?|drops|freez\w+|stuck|times out|off by|twice)\b|[a-z](Error|Exception)\b|崩溃|错误|报错|クラッシュ|エラー|不具合|오류|ошибк|\b(fehler|absturz|erreur|erro)\b/i;
const NEGATION = /\b(do(es|did)? ?n[o']?t|can ?n?[o']t|won't|is ?n[o']t|unable|not work\w*)\b/i;

const IN_TITLE: Clue[] = [
  [8, /^\W*(bug|bugfix|hotfix|fix(e[sd])?|regression)\b/i],
  [-8, /^\W*(feat|feature|enh|enhancement|rfe|rfc|proposal|perf|refactor)\b|feature request/i],
  [
    -6,
    /^(\S+: )?\W*(please )?(add(s|ed)?|allow|support|implement|introduce|provide|expose|enable|make|improve|consider|deprecate|extend|create|include|simplify|optimi[sz]e|reduce|rename|permit|let|new|speed up)\b/i,
  ],
  [
    -2,
    /^(\S+: )?\W*(use|change|update|remove|drop|move|replace|refactor|switch|show|pass|accept|combine|merge|strip|skip|set|include|display|convert|cache|generalize|unify|clean ?up)\b/i,
  ],
  [
    -3,
    /\b(should (also )?(support|accept|allow|provide)|could( also)? \w+|support for|option to|ability to)\b|(n't|not) (support|expose)/i,
  ],
  [
    -4,
    /optimi[sz]ation|\bhas no (parameter|option)|\bnew (option|feature|setting|parameter|method|flag|command)/i,
  ],
  [3, FAILURE],
  [1.5, NEGATION],
  [2, /^(\S+: )?\W*(prevent|avoid|handle|correct|ensure|preserve|restore|stop|guard)\b/i],
];

const IN_HEADINGS: Clue[] = [
  [4, /\bbug\b|actual|what happened|reproduc/],
  [1, /expected/],
  [-6, /feature|workflow you|solution you|proposed solution|motivation|use.?case/],
];

const IN_BODY: Clue[] = [
  [
    -2.5,
    /\b(would|could|might|it'd) be (\w+ )?(nice|great|useful|helpful|good|convenient|better|handy|cool)|\bfeature request|\bnew (option|feature|setting|parameter|method|flag)\b/i,
  ],
  [
    -1.5,
    /\b(I('d| would) like (us )?to(?! report)|I propose|proposal|I suggest|let's|(can|could) (we|you)|should be a way|no way to|use.?case)\b/i,
  ],
  [-1, /\b(we (could|should|can) (\w+ )?(add|allow|support|provide)|be able to|currently)\b/i],
  [1.5, FAILURE],
  [1.5, /\b(a bug|this bug|the bug|regression|reproduc\w+|used to work|fix(es)?)\b/i],
  [0.5, NEGATION],
];

function weigh(evidence: Clue[], text: string): number {
  return evidence.reduce((sum, [weight, pattern]) => sum + (pattern.test(text) ? weight : 0), 0);
}

export function changeTypeOf(spans: Span[]): ChangeType {
  const prose = spans.filter((span) => span.kind === "prose").map((span) => span.text);
  const code = spans.filter((span) => span.kind === "code").map((span) => span.text);
  const score =
    weigh(IN_TITLE, prose[0] ?? "") +
    weigh(IN_HEADINGS, [...new Set(spans.map((span) => span.heading))].join("\n")) +
    weigh(IN_BODY, prose.join("\n")) +
    (code.some((text) => /Traceback|[a-z](Error|Exception)\b|panic/.test(text)) ? 1.5 : 0) +
    // A title with a description or a transcript under it is a report, and most reports are of bugs.
    (code.length > 0 || spans.some((span) => span.heading) ? 1 : 0);
  return score > 0 ? "bug" : "feature";
}
