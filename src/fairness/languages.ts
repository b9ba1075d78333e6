/** As much of a language as telling a declaration from a use takes. Each pattern captures `name`. */
export interface Language {
  extensions: string[];
  /** Comments, in a group of that name, and string literals. */
  literals: RegExp;
  /** Functions, methods, types and constants: what a test can reach by name. */
  declarations: RegExp[];
  /** Fields, keys, options and keyword parameters. */
  members: RegExp[];
  /** Those members that are certainly options of a function. */
  options?: RegExp;
  /** The first line of a class, or of a function, whose names may come from a parent with nothing to show it. */
  mayOverride?: RegExp;
  /** What a test declares for its own use. */
  locals: RegExp;
  isPrivate(name: string, declaration: string): boolean;
  /** Where a compiler checks calls: what must agree between two lists of parameters for one call to fit both. */
  shapeOf?(parameters: string[]): string;
}

const SLASH_COMMENT = String.raw`(?<comment>\/\/[^\n]*|\/\*[^]*?(?:\*\/|$))`;
const DOUBLE = String.raw`"(?:[^"\\\n]|\\[^])*"`;
const SINGLE = String.raw`'(?:[^'\\\n]|\\[^])*'`;
const CHARACTER = String.raw`'(?:[^'\\\n]|\\[^'\n]{1,9}|\\')'`;
const NOT_KEYWORD = "(?!(?:if|for|while|switch|catch|return|function|new|else|await|throw|super|typeof)\\b)";

function literals(...patterns: string[]): RegExp {
  return new RegExp(patterns.join("|"), "g");
}

const javascript: Language = {
  extensions: ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"],
  literals: literals(
    SLASH_COMMENT,
    DOUBLE,
    SINGLE,
    String.raw`\x60(?:[^\x60\\]|\\[^])*\x60`,
    String.raw`(?<=(?:[(,=:[!&|?]|return)\s{0,20})\/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/`,
  ),
  declarations: [
    /^(?:export )?(?:default |declare |abstract |async )*(?:function\*?|class|interface|type|enum) +(?<name>[\w$]+)/,
    /^\s*export (?:declare )?(?:async )?(?:const|let|function\*?|class|interface|type|enum) (?<name>[\w$]+)/,
    /^(?:const|let|var) (?<name>[\w$]+)\b(?! = require\b)/,
    /^\s*(?:module\.exports|exports|[\w$]+(?:\.prototype)?)\.(?<name>[\w$]+) = (?:async )?(?:function\b|\([^()]*\)[^=]*=>)/,
    /^(?: {2}|\t)(?:(?:public|static|async) )*(?<name>[\w$]+)<[^()]*>\($/,
    /^(?: {2}| {4}|\t)(?:(?:public|private|protected|static|readonly) )*(?<name>[\w$]+) = (?:async )?\([^()]*\)[^=]*=>/,
    new RegExp(
      String.raw`^\s+(?:(?:public|private|protected|static|async|override|get|set) )*${NOT_KEYWORD}(?<name>[\w$]+) ?(?:<[^()]*>)?\([^()]*\)(?:: .*[;{]| ?\{)$`,
    ),
  ],
  members: [
    /(?:^\s*(?:(?:public|private|readonly) )*|[{,] )(?<name>[\w$]+)\??: /g,
    /\b(?:this|\w*opt(?:ion)?s?|\w*config|settings|params|props|exports)\??\.(?<name>[\w$]+)\b(?!\()/gi,
    /[({,] ?(?<name>[\w$]+)(?= = [^=]+[,}]|(?:, [\w$]+)* ?\} = (?!require))/g,
  ],
  options: /\b\w*opt(?:ion)?s?\??\.(?<name>[\w$]+)\b(?!\()/gi,
  mayOverride: /\b(extends|implements)\b/,
  locals:
    /\b(?:const|let|var|function|class|type|interface|enum) (?<name>[\w$]+)(?! = (?:await )?(?:require|import)\b)\b/g,
  isPrivate: (name, declaration) => /^_(?!_.*__$)/.test(name) || /^\s*(private|protected) /.test(declaration),
};

const python: Language = {
  extensions: ["py", "pyi"],
  literals: literals(
    String.raw`(?<comment>#[^\n]*|(?<=(?:^|:[ \t]*\r?\n)\s{0,40})r?"""[^]*?(?:"""|$))`,
    `"""[^]*?(?:"""|$)`,
    "'''[^]*?(?:'''|$)",
    DOUBLE,
    SINGLE,
  ),
  declarations: [
    /^\s*(?:async )?(?:def|class) (?<name>(?!__\w+__)\w+)/,
    /^(?<name>(?!__\w+__)\w+)(?:: [^=]+)? = /,
  ],
  members: [
    /\bself\.(?<name>\w+)(?:: [^=]+)? = /g,
    /^\s+(?<name>\w+): \S/g,
    /^ {4}(?<name>[A-Z_]+|[a-z]+_\w+) = /g,
    /(?:\bdef \w+\(|, |^\s+)(?<name>\w+)(?:: [^=,]+ )?=/g,
  ],
  options: /(?:^ +(?=\w+: [^=]+ = .*,$)|(?<=\bdef \w+\(.*)[(,] ?)(?<name>\w+)(?:: [^=,]+ )?=/g,
  mayOverride: /^class \w+\(/,
  locals: /(?:\b(?:def|class|as|for) |^\s*(?=\w+ = ))(?<name>\w+)/g,
  isPrivate: (name) => name.startsWith("_"),
};

const go: Language = {
  extensions: ["go"],
  literals: literals(SLASH_COMMENT, DOUBLE, CHARACTER, "`[^`]*`"),
  declarations: [
    /^func (?:\([^)]*\) )?(?<name>\w+)/,
    /^(?:type|const|var) (?<name>\w+)/,
    /^\t(?<name>\w+)(?: +\w+)? += /,
  ],
  members: [
    new RegExp(
      String.raw`^\t${NOT_KEYWORD}(?!(?:var|const|defer|go|case)\b)(?<name>\w+)(?: +[\w*[][^=]*)?$`,
      "g",
    ),
    /^\t{2,}(?<name>[A-Z]\w*) +[\w*[][^=]*$/g,
  ],
  mayOverride: /^func \(/,
  locals: /(?:\b(?:func|var|const|type) |\b(?=\w+(?:, \w+)* :=)|^\t+(?=\w+ +[\w*[][^=]*$))(?<name>\w+)/g,
  isPrivate: (name) => /^[a-z_]/.test(name),
  shapeOf: (parameters) => String(parameters.length),
};

const rust: Language = {
  extensions: ["rs"],
  literals: literals(
    SLASH_COMMENT,
    'r(?<hashes>#+)"[^]*?"\\k<hashes>',
    String.raw`"(?:[^"\\]|\\[^])*"`,
    CHARACTER,
  ),
  declarations: [
    /^\s*(?:pub(?:\(\w+\))? )?(?:const |async |unsafe )*(?:fn|struct|enum|trait|type|mod|const|static|macro_rules!) (?<name>\w+)/,
  ],
  members: [
    /^\s+(?:pub(?:\(\w+\))? )?(?<name>[a-z_]\w*): [^=]*,$/g,
    /^\s+(?<name>[A-Z]\w*)(?:\([^=]*\))?(?:,| \{)$/g,
  ],
  locals: /\b(?:let(?: mut)?|fn|struct|enum|const|for) (?<name>\w+)/g,
  isPrivate: (_name, declaration) =>
    /^\s*(pub\(\w+\) |(const |async |unsafe )*(fn|struct|enum|const|static) )/.test(declaration),
  shapeOf: (parameters) => String(parameters.length),
};

const java: Language = {
  extensions: ["java"],
  literals: literals(SLASH_COMMENT, `"""[^]*?(?:"""|$)`, DOUBLE, CHARACTER),
  declarations: [
    /\b(?:class|interface|enum|record) (?<name>[A-Z]\w*)/,
    new RegExp(
      String.raw`^\s*(?!\s|private )${NOT_KEYWORD}(?:[\w<>[\],.?@&]+ ){1,10}${NOT_KEYWORD}(?<name>\w+) ?\((?:[^()]*\)(?: throws [\w, .]+)? ?(?:\{.*|;)?|[^();]*)$`,
    ),
    /^\s*(?:public|protected|static) [\w<>[\],.? ]+ (?<name>\w+)(?: =|;)/,
  ],
  members: [/^\s+(?<name>[A-Z][A-Z\d_]+)(?:\(.*\))?[,;]?$/g, /^\s+(?<name>[A-Z]\w+)(?:\(.*\))?,$/g],
  locals: /\b(?!new |return )[\w>\]]+ (?<name>\w+) ?(?:=[^=]|;|\(.*\{$)/g,
  isPrivate: (_name, declaration) =>
    /^\s*(private|static|final|class|enum) /.test(declaration) ||
    /^\s*(?!public|protected|default)\w.*\).*\{$/.test(declaration),
  shapeOf: (parameters) => parameters.map((parameter) => parameter.replace(/^final |\s*\w+$/g, "")).join(),
};

const LANGUAGES = [javascript, python, go, rust, java];

export function languageOf(path: string): Language | undefined {
  const extension = path.slice(path.lastIndexOf(".") + 1);
  return LANGUAGES.find(({ extensions }) => extensions.includes(extension));
}
