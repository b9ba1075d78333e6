import { stratify, widestMargin } from "../analysis/merge/sample.js";
import {
  changeId,
  type Draw,
  type Judgement,
  type Review,
  reviewId,
  type Submission,
} from "../domain/review.js";
import { reviewsIn } from "../project/twin-trials.js";
import type { Store } from "../store/store.js";
import type { Cards } from "./cards.js";
import type { DeskState } from "./protocol.js";

/** A margin that moved with each verdict would say which patch was the human's, whose verdict does not move it. */
const VERDICTS_PER_MARGIN = 5;

export interface Sitting {
  store: Store;
  cards: Cards;
  submissions: Submission[];
  reviewer: string;
  queue: Draw[];
}

/** One reviewer's sitting: the queue, and the verdicts that they can take back. */
export class Desk {
  private readonly queue: Draw[];
  /** Each verdict with the one that it replaced: that on a patch which the reviewer had picked before it was drawn. */
  private readonly given: { review: Review; replaced: Review | undefined }[] = [];
  private readonly undone = new Map<string, Judgement>();

  constructor(private readonly sitting: Sitting) {
    this.queue = [...sitting.queue];
  }

  get verdictsGiven(): number {
    return this.given.length;
  }

  async state(): Promise<DeskState> {
    const { store, cards, submissions, reviewer } = this.sitting;
    const [next] = this.queue;
    const reviews = reviewsIn(store);
    const settled = next
      ? reviews.slice(0, reviews.length - (reviews.length % VERDICTS_PER_MARGIN))
      : reviews;
    return {
      earlier: next && this.undone.get(changeId(next)),
      reviewed: reviews.filter((review) => review.reviewer === reviewer).length,
      left: this.queue.length,
      canUndo: this.given.length > 0,
      margin: widestMargin(stratify(submissions, settled)),
      card: next ? await cards.of(next) : null,
    };
  }

  /** Stores the verdict. One on a change that has left the queue, as from a second tab, is refused. */
  judge(id: string, judgement: Judgement): boolean {
    const { store, reviewer } = this.sitting;
    const at = this.placeOf(id);
    const draw = this.queue[at];
    if (!draw) return false;
    const review = { ...draw, ...judgement, reviewer, reviewedAt: new Date().toISOString() };
    const replaced = store.reviews.get(reviewId(draw, reviewer));
    store.reviews.put(review);
    this.given.push({ review, replaced });
    this.queue.splice(at, 1);
    return true;
  }

  skip(id: string): void {
    const at = this.placeOf(id);
    if (at >= 0) this.queue.push(...this.queue.splice(at, 1));
  }

  undo(): void {
    const last = this.given.at(-1);
    if (!last) return;
    const { reviews } = this.sitting.store;
    const { review, replaced } = last;
    const { task, patch, drawnFor, verdict, reason, note, seconds, recognised } = review;
    if (replaced) reviews.put(replaced);
    else reviews.delete(reviewId(review, review.reviewer));
    this.given.pop();
    this.queue.unshift({ task, patch, drawnFor });
    this.undone.set(changeId(review), { verdict, reason, note, seconds, recognised });
  }

  private placeOf(id: string): number {
    return this.queue.findIndex((draw) => changeId(draw) === id);
  }
}
