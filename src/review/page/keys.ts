import { useLayoutEffect } from "preact/hooks";

/** A letter that another follows within this time began a word, and was no command. */
const WORD_GAP_MS = 400;

interface Keys {
  /** These act at once. */
  now?: Record<string, () => void>;
  /** These change what is stored, so they wait to see that they stand alone. */
  alone?: Record<string, () => void>;
  /** Takes the first letters of text that was typed outside a field. */
  onText?: (text: string) => void;
}

const bound = new Set<Keys>();
let waiting: { key: string; timer: number } | undefined;

/** Single keys, which do nothing while text is typed, while a key is held down, or as part of a browser's shortcut. */
export function useKeys(keys: Keys): void {
  useLayoutEffect(() => {
    bound.add(keys);
    addEventListener("keydown", onKey);
    return () => void bound.delete(keys);
  });
}

function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (target instanceof HTMLElement && target.matches("input[type=text]")) {
    const leaves = ["Escape", "Enter"].includes(key) && !event.isComposing && !target.closest("form");
    if (leaves) target.blur();
    return;
  }
  if (key.length !== 1 || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (press(key)) event.preventDefault();
}

/** Whether the key was taken as a command or as text. */
function press(key: string): boolean {
  const actionOf = (when: "now" | "alone"): (() => void) | undefined =>
    [...bound].map((keys) => keys[when]?.[key.toLowerCase()]).find(Boolean);
  const before = waiting?.key ?? "";
  if (before === key) return true;
  clearTimeout(waiting?.timer);
  waiting = undefined;
  if (!before && actionOf("now")) actionOf("now")?.();
  else if (!before && actionOf("alone")) {
    const timer = window.setTimeout(() => {
      waiting = undefined;
      actionOf("alone")?.();
    }, WORD_GAP_MS);
    waiting = { key, timer };
  } else if (before || /\p{L}/u.test(key)) for (const { onText } of bound) onText?.(before + key);
  else return false;
  return true;
}
