/** A figure with its interval. `muted` marks a yardstick, such as the human's fix. */
export interface Whisker {
  name: string;
  /** Null is unknown. */
  value: number | null;
  low: number;
  high: number;
  /** The figure in words. */
  label: string;
  muted?: boolean;
}

/** Small charts side by side, on one scale. */
export interface IntervalsData {
  kind: "intervals";
  unit: "rate" | "gap";
  panels: { title?: string; note?: string; rows: Whisker[] }[];
}

export type Separation = "established" | "separable alone" | "not separable";

export interface PairsData {
  kind: "pairs";
  names: string[];
  /** `a` and `b` are places in `names`. */
  pairs: { a: number; b: number; separation: Separation; label: string }[];
  /** Those beyond the square too, each with the places of those that it cannot be told from. */
  everyone: { name: string; score: string; rivals: number[] }[];
}

export interface CostData {
  kind: "cost";
  points: { name: string; cost: number; score: number; low: number; high: number; onFrontier: boolean }[];
}

export interface TimesData {
  kind: "times";
  rows: { name: string; seconds: number[]; median: number; muted: boolean }[];
}

export type ChartData = IntervalsData | PairsData | CostData | TimesData;
