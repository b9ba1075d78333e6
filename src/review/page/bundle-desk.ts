import type { Draft } from "../../domain/review.js";
import type { Action, Card, DeskState, Step, VerdictFile } from "../protocol.js";
import { Memory } from "./memory.js";
import type { PageDesk } from "./page-desk.js";

const NO_STORAGE =
  "This browser lets the page store nothing, so closing or reloading it loses your verdicts. Press “Save verdicts” before you leave.";

interface Progress extends Pick<VerdictFile, "reviewer" | "browser" | "verdicts"> {
  queue: string[];
  steps: Step[];
}

/** The desk of a colleague without the tool. Verdicts stay in their browser until they save them as a file. */
export class BundleDesk implements PageDesk {
  private readonly progress: Memory<Progress>;
  /** Apart from the verdicts, so that a tab's ticking clock can never write over one. */
  private readonly drafts: Memory<Record<string, Draft | undefined>>;
  private saved = "[]";

  constructor(
    private readonly bundle: string,
    private readonly cards: Card[],
  ) {
    const browser = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const queue = cards.map(({ id }) => id);
    this.progress = new Memory<Progress>(bundle, { reviewer: "", browser, verdicts: [], queue, steps: [] });
    this.drafts = new Memory(`${bundle}/drafts`, {});
    addEventListener("beforeunload", (event) => {
      if (this.warning && JSON.stringify(this.progress.value.verdicts) !== this.saved) event.preventDefault();
    });
  }

  get reviewer(): string {
    return this.progress.value.reviewer;
  }

  set reviewer(reviewer: string) {
    this.progress.set({ reviewer });
  }

  get warning(): string | undefined {
    return this.progress.isKept ? undefined : NO_STORAGE;
  }

  keep(id: string, draft: Draft): void {
    if (this.progress.value.queue.includes(id)) this.drafts.set({ [id]: draft });
  }

  watch(onChange: () => void): () => void {
    const listener = ({ key }: StorageEvent): unknown => key === this.progress.key && onChange();
    addEventListener("storage", listener);
    return () => removeEventListener("storage", listener);
  }

  async act(action?: Action): Promise<DeskState> {
    if (action?.type === "finish") this.save();
    else if (action?.type === "undo") this.undo(action.id);
    else if (action) this.step(action);
    const { queue, verdicts, steps } = this.progress.value;
    const card = this.cards.find(({ id }) => id === queue[0]) ?? null;
    const draft = this.drafts.value[queue[0] ?? ""];
    return { card, draft, reviewed: verdicts.length, left: queue.length, last: steps.at(-1) };
  }

  private step(action: Extract<Action, { type: "judge" | "skip" }>): void {
    const { queue, verdicts, steps } = this.progress.value;
    const { id } = action;
    if (!queue.includes(id)) throw new Error("This patch already has your verdict. Reload the page.");
    const rest = queue.filter((other) => other !== id);
    if (action.type === "skip") {
      this.progress.set({ queue: [...rest, id], steps: [...steps, { id, did: "skip" }] });
      return;
    }
    const verdict = { ...action.judgement, id, reviewedAt: new Date().toISOString() };
    this.progress.set({
      queue: rest,
      verdicts: [...verdicts, verdict],
      steps: [...steps, { id, did: verdict.verdict }],
    });
    this.drafts.set({ [id]: undefined });
  }

  private undo(id: string | undefined): void {
    const { queue, verdicts, steps } = this.progress.value;
    if (id === undefined || id !== steps.at(-1)?.id) return;
    const given = verdicts.find((verdict) => verdict.id === id);
    this.progress.set({
      queue: [id, ...queue.filter((other) => other !== id)],
      verdicts: verdicts.filter((verdict) => verdict !== given),
      steps: steps.slice(0, -1),
    });
    if (!given) return;
    const { reason, note, seconds, recognised } = given;
    this.keep(id, { reason, note, seconds, recognised });
  }

  private save(): void {
    const { reviewer, browser, verdicts } = this.progress.value;
    const file: VerdictFile = {
      bundle: this.bundle,
      reviewer,
      browser,
      savedAt: new Date().toISOString(),
      verdicts,
    };
    const link = document.createElement("a");
    link.download = `verdicts-${reviewer}.json`;
    link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 2)], { type: "application/json" }));
    link.click();
    this.saved = JSON.stringify(verdicts);
  }
}
