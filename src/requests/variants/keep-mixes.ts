import { digest } from "../../domain/digest.js";
import { InputError } from "../../domain/errors.js";
import type { Mix } from "../../domain/mix.js";
import type { RequestSettings } from "../../domain/request-settings.js";
import { OWN_WORDS } from "../../domain/style.js";
import { ChangeType } from "../../domain/task.js";
import type { Store } from "../../store/store.js";
import { Catalogue } from "../catalogue.js";
import { REALISTIC } from "./deal.js";
import { checkComposition, isTaken } from "./variant.js";

/** Stores the configured mixes, and what every mix has dealt so far, so that later tasks move no earlier one. */
export function keepMixes(store: Store, settings: RequestSettings): void {
  const configured = Object.entries(settings.mixes).map(([name, { bug, feature, seed, style }]) =>
    checked({
      name,
      weights: { bug, feature },
      seed: String(seed ?? REALISTIC.seed),
      style: style === OWN_WORDS ? undefined : style,
      assigned: {},
    }),
  );
  store.transaction(() => {
    for (const mix of configured) {
      const earlier = store.mixes.get(mix.name);
      const same = earlier && digest([earlier.weights, earlier.seed]) === digest([mix.weights, mix.seed]);
      store.mixes.put(same ? { ...mix, assigned: earlier.assigned } : mix);
    }
    for (const mix of new Catalogue(store).mixes()) store.mixes.put(mix);
  });
}

function checked(mix: Mix): Mix {
  const place = `requests.mixes.${mix.name}`;
  if (isTaken(mix.name) || mix.name === REALISTIC.name)
    throw new InputError(
      `${place}: ${JSON.stringify(mix.name)} is the name of another variant.`,
      "Give the mix another name.",
    );
  for (const type of ChangeType.options) {
    const compositions = Object.keys(mix.weights[type]);
    if (compositions.length === 0)
      throw new InputError(`${place}.${type} is empty.`, "Give it weights, such as { P: 3, PA: 1 }.");
    for (const composition of compositions) checkComposition(composition, type);
  }
  return mix;
}
