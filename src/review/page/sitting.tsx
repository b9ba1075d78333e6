import { Fragment, type JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../domain/errors.js";
import { counted, points } from "../../domain/figures.js";
import type { Action, DeskState, Step } from "../protocol.js";
import { CardView } from "./card-view.js";
import { useKeys } from "./keys.js";
import type { PageDesk } from "./page-desk.js";
import { LABELS, VerdictBar } from "./verdict-bar.js";

export const INTRODUCTION =
  "Each patch was written for a request in your repository, by a coding agent or by a person. You are not told which, or whether its tests pass. Say whether you would merge it as it is, after edits, or not at all.";

interface Props {
  desk: PageDesk;
  reviewer: string;
  /** Absent in a bundle. `beyondLimit` counts the patches that `--limit` left out. */
  served?: { beyondLimit: number; forecast?: string | undefined };
}

export function Sitting({ desk, reviewer, served }: Props): JSX.Element {
  const [undone, setUndone] = useState<Step>();
  const [state, setState] = useState<DeskState>();
  const [failure, setFailure] = useState("");
  const [closed, setClosed] = useState(false);
  const busy = useRef(false);

  /** The next patch appears only once the desk has answered, and keys pressed meanwhile do nothing. */
  const send = async (action?: Action): Promise<void> => {
    if (busy.current || closed) return;
    busy.current = true;
    try {
      const next = await desk.act(action);
      setState(next);
      setUndone(action?.type === "undo" && next.card?.id === action.id ? state?.last : undefined);
      setClosed(action?.type === "finish" && served !== undefined);
      setFailure("");
    } catch (error) {
      setFailure(messageOf(error));
    } finally {
      busy.current = false;
    }
  };
  useEffect(() => {
    void send();
    return desk.watch?.(() => void send());
  }, []);
  const last = closed ? undefined : state?.last;
  const undo = (): unknown => last && send({ type: "undo", id: last.id });
  useKeys({ alone: { u: undo } });

  const card = closed ? null : state?.card;
  return (
    <>
      <header class="top">
        <h1 class="brand">
          mergerate <span class="quiet">blind review</span>
        </h1>
        {state && <Progress state={state} />}
        <span class="quiet">{reviewer}</span>
        <button type="button" disabled={closed} onClick={() => send({ type: "finish" })}>
          {served ? "Finish" : "Save verdicts"}
        </button>
      </header>
      {(failure || desk.warning) && (
        <p class="failure callout bad" role="alert">
          {failure || desk.warning}
        </p>
      )}
      <aside class="last-step" aria-live="polite" aria-label="Last step">
        <LastStep last={last} undone={undone} onUndo={undo} />
        {served && card && state?.reviewed === 0 && !last && !undone && (
          <p class="introduction">
            {INTRODUCTION} Your time is counted, and each verdict is stored at once. {served.forecast}
          </p>
        )}
      </aside>
      {card && (
        <Fragment key={card.id}>
          <CardView card={card} />
          <VerdictBar
            earlier={state?.draft}
            onDraft={(draft) => desk.keep(card.id, draft)}
            onVerdict={(judgement) => send({ type: "judge", id: card.id, judgement })}
            onSkip={() => send({ type: "skip", id: card.id })}
          />
        </Fragment>
      )}
      {state && !card && (
        <main class="notice panel">
          <h2>{counted(state.reviewed, "verdict")} given</h2>
          <p>{farewell(served, closed)}</p>
        </main>
      )}
    </>
  );
}

interface LastStepProps {
  last: Step | undefined;
  undone: Step | undefined;
  onUndo: () => void;
}

function LastStep({ last, undone, onUndo }: LastStepProps): JSX.Element {
  const badge = ({ did }: Step): JSX.Element => (
    <span class={`badge ${did}`}>{did === "skip" ? "Skip" : LABELS[did]}</span>
  );
  return (
    <>
      {undone && <span>You took back {badge(undone)} for this patch.</span>}
      {last && !undone && <span>You chose {badge(last)} for the last patch.</span>}
      {last && (
        <button type="button" class="undo" onClick={({ detail }) => detail < 2 && onUndo()}>
          {undone ? "Undo the step before" : "Undo"} <kbd>U</kbd>
        </button>
      )}
    </>
  );
}

function Progress({ state: { reviewed, left, margin } }: { state: DeskState }): JSX.Element {
  return (
    <p class="progress" role="status">
      <progress value={reviewed} max={reviewed + left} aria-label="Reviewed" />
      <span>
        {reviewed} reviewed, {left} left
      </span>
      {margin !== undefined && <span class="quiet">Merge rates known to ±{points(margin, 0)}</span>}
    </p>
  );
}

function farewell(served: Props["served"], closed: boolean): string {
  if (!served)
    return "That was the last patch in this bundle. Press “Save verdicts”, and send the file to whoever sent you this page.";
  if (closed) return "They are stored, and the merge rates are in your terminal. You can close this page.";
  const end =
    served.beyondLimit > 0
      ? `You have reached this sitting’s limit. Run \`mergerate review\` again for ${counted(served.beyondLimit, "more patch", "more patches")}.`
      : "That was the last patch.";
  return `${end} Press “Finish” to see the merge rates in your terminal.`;
}
