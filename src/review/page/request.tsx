import { Marked } from "marked";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

const escaped = (text: string): string => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** HTML is not read as such, so it stays text, and an image is named and never fetched. */
const markdown = new Marked({
  breaks: true,
  tokenizer: { html: () => undefined, tag: () => undefined },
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

export function Request({ text, repository }: { text: string; repository: string | undefined }): JSX.Element {
  const html = useMemo(() => markdown.parse(text, { async: false }), [text]);
  return (
    <details class="request panel" open>
      <summary>
        <h2 class="label">The request{repository && `, in ${repository}`}</h2>
      </summary>
      <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />
    </details>
  );
}
