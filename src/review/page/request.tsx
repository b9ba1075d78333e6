import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { requestHtml } from "./request-html.js";

export function Request({ text, repository }: { text: string; repository: string | undefined }): JSX.Element {
  const html = useMemo(() => requestHtml(text), [text]);
  return (
    <details class="request panel" open>
      <summary>
        <h2 class="label">The request{repository && `, in ${repository}`}</h2>
      </summary>
      <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />
    </details>
  );
}
