import { Lexer, Marked, type Token } from "marked";

const escaped = (text: string): string => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** HTML is not read as such, so it stays text, and an image is named and never fetched. */
const markdown = new Marked({
  breaks: true,
  tokenizer: {
    html: () => undefined,
    tag: () => undefined,
    // Marked's own rules drop indents, and with them the shape of code that follows a sentence with no blank line.
    br: (source) => (source.startsWith("\n") ? { type: "br", raw: "\n" } : false),
    paragraph(source) {
      const raw = this.rules.block.paragraph.exec(source)?.[0];
      if (!raw) return undefined;
      const text = raw.trim();
      return { type: "paragraph", raw, text, tokens: this.lexer.inline(text) };
    },
  },
  renderer: {
    image: ({ text, href }) => escaped(`[image: ${text || href}]`),
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    heading({ tokens }) {
      return `<h3>${this.parser.parseInline(tokens)}</h3>`;
    },
    link({ href, tokens }) {
      const text = this.parser.parseInline(tokens);
      return /^https?:\/\//i.test(href)
        ? `<a href="${escaped(href)}" target="_blank" rel="noreferrer">${text}</a>`
        : text;
    },
  },
});

/** People and their editors wrap prose between these columns. */
const WRAPPED_AT = { least: 50, most: 100 };
/** A word, and not the indent, prompt or time stamp with which a line of code or of a log begins. */
const FIRST_WORD = /^["'`(]?\p{L}\S*/u;

/** Three plain words in a row, which a row of data or a line of code seldom has. */
const PROSE = /(^| )\p{L}+ \p{L}+ \p{L}+/u;

/** Only running text comes through here, so blocks of code, lists and tables keep their lines. */
class UnwrappingLexer extends Lexer {
  constructor(private readonly title: string | undefined) {
    super({ ...markdown.defaults });
  }

  override inlineTokens(text: string, tokens?: Token[]): Token[] {
    return super.inlineTokens(unwrapped(text, this.title), tokens);
  }
}

/** Joins a line to the next where it ended only because it was full. Any other break was meant. */
function unwrapped(text: string, title: string | undefined): string {
  return text
    .split("\n")
    .map((line, at, lines) => {
      const next = lines[at + 1];
      if (next === undefined) return line;
      if (line === title) return `${line}\n`;
      const word = FIRST_WORD.exec(next)?.[0];
      const isFull = word && line.length + word.length >= WRAPPED_AT.least && line.length <= WRAPPED_AT.most;
      return line + (isFull && PROSE.test(line) && !/^\s|[\s:\\]$/.test(line) ? " " : "\n");
    })
    .join("");
}

/** An issue's body, a squashed commit and a merged branch often begin by saying the title again. */
function withOneTitle(text: string): string {
  const words = (line: string): string => line.replace(/^(#+|[*-]) +|[.\s]+$/g, "").toLowerCase();
  return text.replace(/^(.+)\n+(.+)/, (both, title: string, next: string) =>
    words(next) === words(title) ? `${title}\n` : both,
  );
}

/** A request as a reviewer reads it. Agents get the text as it was written. */
export function requestHtml(text: string): string {
  const lexer = new UnwrappingLexer(text.split("\n", 1)[0]);
  return markdown.parser(lexer.lex(withOneTitle(text)), markdown.defaults);
}
