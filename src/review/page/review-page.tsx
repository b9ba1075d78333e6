import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../domain/figures.js";
import { LONGEST_REVIEWER_NAME } from "../../domain/verdict.js";
import type { Card, ReviewPageData } from "../protocol.js";
import { BundleDesk } from "./bundle-desk.js";
import { servedDesk } from "./served-desk.js";
import { INTRODUCTION, Sitting } from "./sitting.js";

export function ReviewPage({ data }: { data: ReviewPageData }): JSX.Element {
  return data.mode === "served" ? (
    <Sitting desk={servedDesk} reviewer={data.reviewer} served={data} />
  ) : (
    <BundlePage bundle={data.bundle} cards={data.cards} />
  );
}

function BundlePage({ bundle, cards }: { bundle: string; cards: Card[] }): JSX.Element {
  const [desk] = useState(() => new BundleDesk(bundle, cards));
  const [reviewer, setReviewer] = useState(desk.reviewer);
  if (reviewer) return <Sitting desk={desk} reviewer={reviewer} />;
  return (
    <main class="notice panel">
      <h1>{counted(cards.length, "patch", "patches")} to review, blind</h1>
      <p>{INTRODUCTION}</p>
      {desk.warning && (
        <p class="callout bad" role="alert">
          {desk.warning}
        </p>
      )}
      <p class="quiet">
        The time that you spend on each is counted, and stops when you leave. Stop whenever you like, press
        “Save verdicts”, and send back the file. Nothing else leaves this browser.
      </p>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          // Another tab may have begun meanwhile, and the verdicts bear its name.
          desk.reviewer ||= String(new FormData(event.currentTarget).get("name")).trim();
          setReviewer(desk.reviewer);
        }}
      >
        <label>
          Your name <input type="text" name="name" required maxLength={LONGEST_REVIEWER_NAME} />
        </label>
        <button type="submit" class="verdict good">
          Start
        </button>
      </form>
    </main>
  );
}
