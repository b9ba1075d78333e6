import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted } from "../../domain/figures.js";
import { Diff, Size, showFile } from "../../ui/diff/diff.js";
import type { Card } from "../protocol.js";
import { useKeys } from "./keys.js";
import { Request } from "./request.js";

const MOST_TESTS_NAMED = 5;

export function CardView({ card: { repository, request, files, withheld } }: { card: Card }): JSX.Element {
  const [expanded, setExpanded] = useState(false);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    main.current?.focus();
    scrollTo(0, 0);
  }, []);
  useKeys({ now: { x: () => setExpanded(!expanded), j: () => goToFile(1), k: () => goToFile(-1) } });
  const tests = files.filter(({ isTest }) => isTest).map(({ path }) => path);
  const more = tests.length > MOST_TESTS_NAMED ? `, and ${tests.length - MOST_TESTS_NAMED} more` : "";
  return (
    <main class="card" ref={main} tabIndex={-1}>
      <Request text={request} repository={repository} />
      <section class="patch" aria-labelledby="patch">
        <div class="patch-head">
          <h2 id="patch">Would you merge this?</h2>
          <span class="quiet">{counted(files.length, "file")}</span>
          <Size files={files} />
          <span class="hint quiet">
            Files <kbd>J</kbd> <kbd>K</kbd>
          </span>
          <button type="button" aria-pressed={expanded} onClick={() => setExpanded(!expanded)}>
            Whole files <kbd>X</kbd>
          </button>
        </div>
        {tests.length > 0 && (
          <p class="callout middling">
            <b>Edits tests or their configuration:</b> {tests.slice(0, MOST_TESTS_NAMED).join(", ") + more}
          </p>
        )}
        {withheld.length > 0 && (
          <p class="withheld callout">
            <b>Withheld, to keep the review blind:</b> {withheld.join(" ")}
          </p>
        )}
        <Diff files={files} expanded={expanded} />
        {/* On every card, or it would point out the person's. */}
        <p class="small-print quiet">
          An agent’s patch is shown with all its files. A person’s is shown without its tests, documents,
          release notes or lockfiles where most agents wrote none, since those would give it away.
        </p>
      </section>
    </main>
  );
}

function goToFile(step: 1 | -1): void {
  const files = [...document.querySelectorAll(".file")];
  const at = files.findIndex((file) => file.contains(document.activeElement));
  showFile(files[Math.max(0, at + step)]);
}
