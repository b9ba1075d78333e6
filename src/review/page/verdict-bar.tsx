import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Draft, Judgement } from "../../domain/review.js";
import { LONGEST_NOTE, REASONS, VERDICTS, type Verdict } from "../../domain/verdict.js";
import { ActiveClock } from "./active-clock.js";
import { useKeys } from "./keys.js";

export const LABELS: Record<Verdict, string> = {
  clean: "Merge clean",
  edits: "Needs edits",
  rejected: "Reject",
};

/** A patch takes no verdict until it has been shown, and no verdict has been tried, for this long. */
const GLANCE_MS = 1000;
const KEEP_EVERY_SECONDS = 5;

interface Props {
  earlier: Draft | undefined;
  onDraft: (draft: Draft) => void;
  onVerdict: (judgement: Judgement) => void;
  onSkip: () => void;
}

export function VerdictBar({ earlier, onDraft, onVerdict, onSkip }: Props): JSX.Element {
  const [draft, setDraft] = useState<Draft>(earlier ?? { seconds: 0, recognised: false });
  const [running, setRunning] = useState(true);
  const [isSeen, onceSeen] = useGlance();
  const latest = useRef(draft);
  const kept = useRef(draft);
  const clock = useRef<ActiveClock>(null);
  const note = useRef<HTMLInputElement>(null);
  const keep = (): void => {
    if (kept.current !== latest.current) onDraft(latest.current);
    kept.current = latest.current;
  };
  const change = (part: Partial<Draft>): void => {
    latest.current = { ...latest.current, ...part };
    setDraft(latest.current);
    if (part.seconds === undefined || part.seconds > kept.current.seconds + KEEP_EVERY_SECONDS) keep();
  };
  useLayoutEffect(() => {
    clock.current = new ActiveClock((added, isRunning) => {
      if (added > 0) change({ seconds: latest.current.seconds + added });
      setRunning(isRunning);
    });
    addEventListener("pagehide", keep);
    return () => {
      clock.current?.stop();
      removeEventListener("pagehide", keep);
    };
  }, []);

  const give = (verdict: Verdict): void =>
    onceSeen(() => {
      clock.current?.tick();
      onVerdict({ ...latest.current, verdict });
    });
  const skip = (): void =>
    onceSeen(() => {
      keep();
      onSkip();
    });
  const toggle = (reason: Draft["reason"]): void =>
    change({ reason: latest.current.reason === reason ? undefined : reason });
  const recognise = (): void => change({ recognised: !latest.current.recognised });
  useKeys({
    now: {
      ...Object.fromEntries(REASONS.map((reason, at) => [at + 1, () => toggle(reason)])),
      n: () => note.current?.focus(),
    },
    alone: {
      ...Object.fromEntries(VERDICTS.map((verdict) => [verdict[0], () => give(verdict)])),
      i: recognise,
      s: skip,
    },
    onText: (text) => {
      if (!note.current) return;
      // The next key may come before the next render.
      note.current.value = `${note.current.value} ${text}`.trimStart().slice(0, LONGEST_NOTE);
      change({ note: note.current.value });
      note.current.focus();
      note.current.setSelectionRange(LONGEST_NOTE, LONGEST_NOTE);
    },
  });

  return (
    <footer class="verdict-bar">
      <fieldset class="reasons" aria-label="Reason, optional">
        {REASONS.map((reason, at) => (
          <button type="button" aria-pressed={draft.reason === reason} onClick={() => toggle(reason)}>
            {reason} <kbd>{at + 1}</kbd>
          </button>
        ))}
      </fieldset>
      <div class="remarks">
        <input
          type="text"
          ref={note}
          aria-label="Note, optional"
          placeholder="Note, optional (N)"
          maxLength={LONGEST_NOTE}
          value={draft.note ?? ""}
          onInput={(event) => change({ note: event.currentTarget.value || undefined })}
        />
        <label>
          <input type="checkbox" checked={draft.recognised} onChange={recognise} /> I recognise this change{" "}
          <kbd>I</kbd>
        </label>
      </div>
      <div class="verdicts">
        {VERDICTS.map((verdict) => (
          <button
            type="button"
            class={`verdict ${verdict}`}
            aria-disabled={!isSeen}
            onClick={({ detail }) => detail < 2 && give(verdict)}
          >
            {LABELS[verdict]} <kbd>{verdict[0]?.toUpperCase()}</kbd>
          </button>
        ))}
        <button type="button" aria-disabled={!isSeen} onClick={({ detail }) => detail < 2 && skip()}>
          Skip <kbd>S</kbd>
        </button>
      </div>
      <span class="clock quiet" role="timer" aria-label="Active time">
        {running ? "" : "paused "}
        {Math.floor(draft.seconds / 60)}:{String(Math.floor(draft.seconds % 60)).padStart(2, "0")}
      </span>
    </footer>
  );
}

/** Whether the patch can have been seen, and a guard that drops an action until then, and starts the wait again. */
function useGlance(): [boolean, (action: () => void) => void] {
  const [isSeen, setSeen] = useState(false);
  const [tooEarly, setTooEarly] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setSeen(true), GLANCE_MS);
    return () => clearTimeout(timer);
  }, [tooEarly]);
  return [isSeen, (action) => (isSeen ? action() : setTooEarly(tooEarly + 1))];
}
