import type { Draft } from "../../domain/review.js";
import type { Action, DeskState } from "../protocol.js";

/** Where the page's verdicts go: to the server, or into the browser of a bundle's reader. */
export interface PageDesk {
  /** Does the action, if there is one, and gives the state that follows. */
  act(action?: Action): Promise<DeskState>;
  keep(id: string, draft: Draft): void;
  /** What the reviewer must know, or lose verdicts. */
  readonly warning?: string | undefined;
  /** Calls back when another tab has acted, and returns a function that stops that. */
  watch?(onChange: () => void): () => void;
}
