import type { Field } from "../../domain/family.js";
import type { ChangeType } from "../../domain/task.js";

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), "i");
}

const DESIRED = anyOf(
  /(\b|_)(should|ought to|supposed to)(n'?t)?(\b|_)/,
  /\b(I|we|you|one)('d| would(n't)?| was| am|'m)? (\w+ly |have |had )?expect(ed|ing)?\b/,
  /^\W*(expected|desired)\b/,
  /\b(expected|desired|correct|right) (\w+ )?(behaviou?r|result|output|answer|value|outcome)s?( here)?( is\b(?! here)| would| was|:)/,
  /(?<!\b(when|where|as|that) .{0,20})\b(is|are|be) expected\b/,
  /\b(must|needs? to) (not|never|always|return|be (returned|kept|preserved))\b/,
  /^(instead of|rather than) (?!\w+ing\b)/,
  /\bwould be (\w+ )?(nice|better|good|great|preferable|correct)\b/,
  /\b(I('d| would) (like|prefer)|I want) (it|this|that|them|the)\b|(^|please |just )make (it|them) \w+|^ideally\b|\b(one|I) would (assume|think|hope)\b/,
  /\binstead of (the expected|returning|raising|throwing|crashing|failing)\b/,
);
/** "Should" about the work or the reader, and not about the program. */
const NOT_DESIRED = anyOf(
  /\bshould (be (\w+ )?(easy|simple|trivial|straightforward|enough|sufficient|noted|fixed)|fix|solve|do the trick|help|suffice|I|we)\b/,
  /\b(I|you) should (mention|note|add|say|see the (error|following))\b/,
  /\b(fix|patch|solution|line|code|traceback|stack ?trace) should\b|\bwe should (replace|change|use)\b|\bshould be changed\b|\bshould have no effect\b/,
  /\bas (I|you|we|one)('d| would)? expect/,
);
const REPRODUCTION = anyOf(
  /\b(to|can|will) (reproduce|replicate|trigger)\b|\breproduc(er|tion|ible (by|with))\b|\brepro\b/,
  /\b(minimal|following|simple|this|an|code) (\w+ )?(example|test ?case|snippet|script)\b.*:$/,
  /^\W*(for )?example\W*$|^consider\b.*:$/,
);
const ENVIRONMENT = anyOf(
  /\b(I('m| am| was)? (using|running|on|use)|tested (on|in|with|against)|this is (using|on|with)|running on|discovered on|reproduced (on|in|with))\b.{0,40}\d\.\d/,
  /^\W*((also|only|first|this|it|is|was) )*(seen|observed|noticed|found|confirmed|happens|occurs) (on|in|with|under) (?!.*\b(when|if|after|but)\b).{0,40}\d\.\d.{0,60}$/,
  /^\W*(os|platform|browser|([\w.-]+ )?version)\s*[:=]/,
  /^\W*([a-z][\w.-]*( ?(v|==|: ?)| )\d+(\.\w+)+([,; ]+(and |on )?|\.?$))+\.?$/,
  /\b(on|using|running) (windows|macos|os ?x|ubuntu|debian|linux|fedora)\b.{0,12}$/,
);
const ASIDE = anyOf(
  /^\W*(thanks|thank you|cheers|hi|hello|hey|cc|ping|see( also)?|refs?|related|closes|fixes #|ps|pr)\b(?!.{90})/,
  /^\W*(\[\d+\]:? )?https?:\/\/\S+$|^!\[.*\)$|^<img /,
  /\b(happy|glad|willing|able) to (\w+ ){0,3}(pr|patch|pull request|help)\b/,
  /\bI('ll| will| can| could| have|'ve)? (\w+ ){0,3}a (pr|patch|pull request)\b/,
  /\bwork ?around\b|\bintroduced (in|by)\b|\bbisect|\boriginal(ly)? (issue|author|reported|created)\b/,
  /\b(similar|related) to (issue )?#\d|\bfollow.?up to\b/,
);
const REMEDY = anyOf(
  /\b(can|could) be (easily )?(fixed|solved|resolved)\b|\b(to|should|would|will|seems to) (fix|solve|resolve) (this|it|the)\b/,
  /\b(possible|proposed|simple|easy|suggested|the|my) (fix|solution|patch)( \w+)?( is| would|:)|^\W*(fix|solution|patch):/,
  /\bfixes (it|this|the (issue|problem|bug))\b/,
);
const MOTIVATION = anyOf(
  /\b(because|since|so that|in order to|otherwise|use.?case|the reason|motivation|the problem)\b/,
  /\bso (I|we|users?|people|it|they|you) (can|could|do|would|won)/,
  /^\W*(currently|at the moment|at present|right now|today|until now|as it stands)\b|\bcurrently\b/,
  /\b(this|that|which|it) (would |will )?(allows?|helps?|enables?|lets?|saves?|avoids?|makes? it)\b/,
  /\b(useful|helpful|needed|handy) (for|when|in|if)\b|\b(no way to|not possible|impossible|cumbersome|annoying|tedious|confusing|error.prone)\b/,
  /\b(I|we|users?|customers?) (often |frequently |always )?(need|have to|can't|cannot)\b|\bneeds? (it|this) (for|to)\b/,
);
const PROPOSAL =
  /\b(I propose|I suggest|(would|could) be (\w+ )?(nice|great|good)|(we|it|there) (should|could)|I('d| would) like|let's|(can|could) (you|we)|please)\b/i;
const LONGEST_SENTENCE = 1000;

/** The field that a sentence's own words point to, if any. */
export function cueIn(sentence: string, type: ChangeType): Field | undefined {
  const text = sentence.slice(0, LONGEST_SENTENCE).replace(/(`+)[^`]+\1/g, "X");
  if (type === "feature") {
    if (ASIDE.test(text) || ENVIRONMENT.test(text)) return "A";
    if (PROPOSAL.test(text)) return "P";
    return MOTIVATION.test(text) ? "M" : undefined;
  }
  if (DESIRED.test(text) && !NOT_DESIRED.test(text)) return "D";
  if (ENVIRONMENT.test(text)) return "E";
  if (ASIDE.test(text) || REMEDY.test(text)) return "A";
  return REPRODUCTION.test(text) ? "R" : undefined;
}
