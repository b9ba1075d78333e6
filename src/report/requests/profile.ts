import { counted, percent } from "../../domain/figures.js";
import { ChangeType } from "../../domain/task.js";
import { type Profile, PUBLISHED, type Share } from "../../requests/profile/profile.js";
import { paragraph, plainTable, printable, type Terminal } from "../terminal.js";

interface Shown extends Profile {
  sources: { name: string; requests: number }[];
  mix: string | null;
}

const MOST_COMPOSITIONS = 5;

export function profileText(profile: Shown, terminal: Terminal): string {
  const { requests, sources, problemOnly, mix } = profile;
  const from = sources.map(({ name, requests }) =>
    sources.length > 1 ? `${name} (${requests})` : printable(name),
  );
  const saved = `Saved as the mix ${mix}. Run it with \`mergerate run --request original ${mix}\`, or first put it in this style with \`mergerate requests build --mix ${mix} --model MODEL\`.`;
  return [
    paragraph(
      `${percent(problemOnly.share, 0)} of ${counted(requests, "request")} from ${from.join(", ")} state a problem and nothing more of use.`,
      terminal,
    ),
    comparison(profile, terminal),
    paragraph(ChangeType.options.map((type) => compositions(profile, type)).join("\n"), terminal),
    paragraph(
      "P problem, D desired behaviour, R reproduction, E environment, M motivation, A additional context. The last two columns are from the RealSWE article, whose labels came from a model; yours come from rules.",
      terminal,
    ),
    ...(mix === null ? [] : [paragraph(saved, terminal)]),
  ].join("\n\n");
}

function comparison({ problemOnly, types, style, characters }: Profile, terminal: Terminal): string {
  const published = [PUBLISHED.prompts, PUBLISHED.benchmarks];
  const row = (
    title: string,
    share: Share | undefined,
    key?: "problemOnly" | "desiredBehaviour" | "casual",
  ): string[] => [
    title,
    percent(share?.share ?? null, 0),
    share?.interval ? `${percent(share.interval.low, 0)} to ${percent(share.interval.high, 0)}` : "",
    ...published.map((figures) => (key ? percent(figures[key], 0) : "")),
  ];
  const whole = (value: number | null): string => Math.round(value ?? 0).toLocaleString("en-US");
  const rows = [
    row("P or PA only", problemOnly, "problemOnly"),
    row("bugs with D", types.bug.fields.D, "desiredBehaviour"),
    row("bugs with R", types.bug.fields.R),
    row("features with M", types.feature.fields.M),
    row("casual", style.formality.casual, "casual"),
    row("imperative", style.sentenceType.imperative),
    row("interrogative", style.sentenceType.interrogative),
    row("confident", style.certainty.confident),
    row("first person", style.perspective.first_person),
    [
      "mean characters",
      whole(characters.mean),
      "",
      ...published.map(({ meanCharacters }) => meanCharacters.map(whole).join(" to ")),
    ],
    ["median characters", whole(characters.median)],
  ];
  return plainTable(["", "yours", "95% interval", "real prompts", "benchmarks"], rows, terminal);
}

function compositions({ types }: Profile, type: ChangeType): string {
  const { requests, compositions } = types[type];
  const commonest = Object.entries(compositions)
    .slice(0, MOST_COMPOSITIONS)
    .map(([composition, count]) => `${composition} ${percent(count / requests, 0)}`);
  return `${counted(requests, type)}${requests > 0 ? `: ${commonest.join(", ")}` : ""}.`;
}
