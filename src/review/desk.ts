import { stratify, widestMargin } from "../analysis/merge/sample.js";
import {
  type Bookmark,
  changeId,
  Draft,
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

/** A skip, or a verdict with the one that it replaced: that on a patch which was picked before it was drawn. */
interface Done {
  draw: Draw;
  review?: Review;
  replaced?: Review | undefined;
}

/** One reviewer's sitting: the queue, and the steps that they can take back. */
export class Desk {
  private readonly queue: Draw[];
  private readonly done: Done[] = [];
  private readonly bookmark: Bookmark;

  constructor(private readonly sitting: Sitting) {
    const { store, reviewer, queue } = sitting;
    this.queue = [...queue];
    this.bookmark = store.bookmarks.get(reviewer) ?? { reviewer, drafts: {} };
  }

  get verdictsGiven(): number {
    return this.done.filter(({ review }) => review).length;
  }

  async state(): Promise<DeskState> {
    const { store, cards, submissions, reviewer } = this.sitting;
    const [next] = this.queue;
    const open = next && changeId(next);
    if (open !== this.bookmark.open) store.bookmarks.put(Object.assign(this.bookmark, { open }));
    const reviews = reviewsIn(store);
    const settled = next
      ? reviews.slice(0, reviews.length - (reviews.length % VERDICTS_PER_MARGIN))
      : reviews;
    const last = this.done.at(-1);
    return {
      draft: open === undefined ? undefined : this.bookmark.drafts[open],
      reviewed: reviews.filter((review) => review.reviewer === reviewer).length,
      left: this.queue.length,
      last: last && { id: changeId(last.draw), did: last.review?.verdict ?? "skip" },
      margin: widestMargin(stratify(submissions, settled)),
      card: next ? await cards.of(next) : null,
    };
  }

  keep(id: string, draft: Draft): void {
    if (this.placeOf(id) < 0) return;
    this.bookmark.drafts[id] = draft;
    this.sitting.store.bookmarks.put(this.bookmark);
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
    delete this.bookmark.drafts[id];
    this.done.push({ draw, review, replaced });
    this.queue.splice(at, 1);
    return true;
  }

  skip(id: string): void {
    const draw = this.takeOut(id);
    if (!draw) return;
    this.queue.push(draw);
    this.done.push({ draw });
  }

  undo(id?: string): void {
    const last = this.done.at(-1);
    if (!last || (id !== undefined && id !== changeId(last.draw))) return;
    const { store } = this.sitting;
    const { draw, review, replaced } = last;
    if (review) store.withdraw(review);
    if (replaced) store.reviews.put(replaced);
    this.done.pop();
    this.takeOut(changeId(draw));
    this.queue.unshift(draw);
    if (review) this.keep(changeId(draw), Draft.parse(review));
  }

  private takeOut(id: string): Draw | undefined {
    const at = this.placeOf(id);
    return at < 0 ? undefined : this.queue.splice(at, 1)[0];
  }

  private placeOf(id: string): number {
    return this.queue.findIndex((draw) => changeId(draw) === id);
  }
}

/** The queue, led by the change that the reviewer left open if it is among `all` that await them. */
export function resumed(queue: Draw[], all: Draw[], bookmark: Bookmark | undefined): Draw[] {
  const isOpen = (draw: Draw): boolean => changeId(draw) === bookmark?.open;
  const open = queue.find(isOpen) ?? all.find(isOpen);
  return open ? [open, ...queue.filter((draw) => !isOpen(draw))].slice(0, queue.length) : queue;
}
