import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { FAILURE_MEANINGS } from "../../../domain/failure.js";
import { counted, duration, usd } from "../../../domain/figures.js";
import { Diff } from "../../../ui/diff/diff.js";
import type { DiffFile } from "../../../ui/diff/files.js";
import type { MatrixData, ShownAttempt, TaskPage } from "./page-data.js";

const MOST_FAILING_SHOWN = 30;
/** What scrolls must be reached by keyboard. */
const FOCUSABLE = { tabIndex: 0 };
const OUTCOMES = {
  resolved: ["good", "Passed its tests"],
  unresolved: ["bad", "Failed its tests"],
  error: ["", "No verdict"],
  ungraded: ["", "Not tested"],
} as const;

interface Props {
  task: MatrixData["tasks"][number];
  system: string;
  page: TaskPage;
  onClose: () => void;
}

/** One agent's attempts at one task. The head stays in view while the rest scrolls. */
export function AttemptDialog({ task, system, page, onClose }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="panel" aria-labelledby="attempt-title" onClose={onClose}>
      <form method="dialog" class="dialog-head">
        <div>
          <p class="quiet">
            {system} on <code>{task.id}</code>
          </p>
          <h2 id="attempt-title">{task.title}</h2>
        </div>
        <button type="submit">Close</button>
      </form>
      <div class="dialog-body" {...FOCUSABLE}>
        <details>
          <summary>The request</summary>
          <pre>{page.request}</pre>
        </details>
        {page.attempts.map(
          (attempt) => attempt.system === system && <AttemptView attempt={attempt} page={page} />,
        )}
        {page.hiddenTests?.length !== 0 && (
          <article>
            <Patch title="The hidden tests" files={page.hiddenTests} />
          </article>
        )}
      </div>
    </dialog>
  );
}

function Patch({ title, files }: { title: string; files: DiffFile[] | null }): JSX.Element {
  const absent = files ? "It changed nothing." : "The repository no longer has this task's commits.";
  return (
    <div class="patch">
      <h3>{title}</h3>
      {files?.length ? <Diff files={files} /> : <p class="quiet">{absent}</p>}
      {files?.some(({ omitted }) => omitted) && (
        <p class="quiet">
          <code>mergerate tasks show ID --agent NAME --json</code> has it whole.
        </p>
      )}
    </div>
  );
}

function AttemptView({ attempt, page }: { attempt: ShownAttempt; page: TaskPage }): JSX.Element {
  const { outcome, failure, output, patch, failing, remarks, concerns, reviews, transcript } = attempt;
  const [tone, words] = OUTCOMES[outcome ?? "ungraded"];
  return (
    <article>
      <div class="badges">
        <h3>Attempt {attempt.attempt}</h3>
        <span class={`badge ${tone}`}>{words}</span>
        <span class="quiet">
          {attempt.cost === null ? "cost unknown" : usd(attempt.cost)}, {duration(attempt.seconds)}
        </span>
      </div>
      {failure && (
        <p>
          It failed because {FAILURE_MEANINGS[failure]} (<code>{failure}</code>).
        </p>
      )}
      {remarks.map((remark) => (
        <p class="quiet">{remark}</p>
      ))}
      {concerns.map((concern) => (
        <p>
          <span class="badge middling">Concern</span> {concern}
        </p>
      ))}
      {reviews.map(({ reviewer, verdict, reason, note, seconds }) => (
        <p>
          <span class={`badge ${verdict}`}>{[verdict, reason].filter(Boolean).join(": ")}</span> by {reviewer}{" "}
          in {duration(seconds)}. {note && <q>{note}</q>}
        </p>
      ))}
      {failing.length > 0 && (
        <div class="callout bad">
          <b>{counted(failing.length, "failing test")}</b>
          <pre>
            {failing.slice(0, MOST_FAILING_SHOWN).join("\n") +
              (failing.length > MOST_FAILING_SHOWN ? "\n…" : "")}
          </pre>
        </div>
      )}
      {output && (
        <details open>
          <summary>What the tests printed</summary>
          <pre class="output" {...FOCUSABLE}>
            {output}
          </pre>
        </details>
      )}
      <div class="side-by-side">
        {patch !== null && <Patch title="Its patch" files={page.patches[patch] ?? []} />}
        {page.fix?.length !== 0 && <Patch title="The human's fix" files={page.fix} />}
      </div>
      {transcript !== undefined && (
        <details>
          <summary>Transcript</summary>
          <pre>{transcript}</pre>
        </details>
      )}
    </article>
  );
}
