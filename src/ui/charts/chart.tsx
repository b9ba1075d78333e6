import { type PlotOptions, plot } from "@observablehq/plot";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { shortNames } from "../short-names.js";

const FONT_SIZE = "12.5px";
const MOST_LINES = 5;

interface Props {
  /** What it shows, for those who cannot see it. Every chart has a table of its figures beside it. */
  label: string;
  draw: (width: number) => PlotOptions;
}

/** A plot that is drawn at the width that it has, so that its text keeps its size on any screen. */
export function Chart({ label, draw }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return undefined;
    let drawnAt = 0;
    const redraw = (): void => {
      const width = element.clientWidth;
      if (width === drawnAt || width === 0) return;
      drawnAt = width;
      const figure = plot({ width, style: { fontFamily: "inherit", fontSize: FONT_SIZE }, ...draw(width) });
      // Plot labels its groups, which ARIA forbids on elements with no role.
      for (const group of figure.querySelectorAll("[aria-label]")) group.removeAttribute("aria-label");
      element.replaceChildren(figure);
    };
    redraw();
    const observer = new ResizeObserver(() => requestAnimationFrame(redraw));
    observer.observe(element);
    return () => observer.disconnect();
  }, [draw]);
  return <div class="chart" ref={frame} role="img" aria-label={label} />;
}

const ruler = document.createElement("canvas").getContext("2d");

/** In pixels, as a chart draws a name. Scripts differ too much in width to go by the number of letters. */
export function widthOf(text: string): number {
  if (!ruler) return 0;
  ruler.font = `600 ${FONT_SIZE} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

export function fitted(names: string[], pixels: number): string[] {
  return shortNames(names, (text) => widthOf(text) <= pixels);
}

/** Each name as lines that fit, broken after a space or a separator where there is one. */
export function wrapped(names: string[], pixels: number): string[][] {
  return fitted(names, pixels * MOST_LINES).map((name) => {
    const lines = [""];
    const words = name.split(/(?<=[ _/:-])/);
    for (const piece of words.flatMap((word) => (widthOf(word) > pixels ? [...word] : word))) {
      if (widthOf(lines.at(-1) + piece) > pixels) lines.push(piece);
      else lines[lines.length - 1] += piece;
    }
    return lines;
  });
}

export function tone({ muted }: { muted?: boolean }): string {
  return muted ? "var(--quiet)" : "var(--good)";
}
