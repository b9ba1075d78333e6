// A folder imports only from itself and from rows above its own. See docs/architecture.md.
const rows = [
  ["domain/", "stats/"],
  ["analysis/", "config/", "files/"],
  ["git/", "network/"],
  ["formats/", "sandbox/", "store/", "queue/", "forges/"],
  ["models/", "toolchains/", "ui/"],
  ["agents/", "workspace/", "workflows/", "fairness/"],
  ["grading/", "requests/"],
  ["project/", "measures/"],
  ["mining/", "trials/", "live/", "ci/"],
  ["results/"],
  ["exchange/"],
  ["report/", "review/"],
  ["running/"],
  ["app/"],
  ["index\\.ts"],
  ["cli/"],
];

const layerRules = rows.flatMap((row, position) =>
  row.map((folder) => ({
    name: `layer-${folder.replace(/\W/g, "")}`,
    severity: "error",
    from: { path: `^src/${folder}` },
    to: { path: "^src/", pathNot: `^src/(${[folder, ...rows.slice(0, position).flat()].join("|")})` },
  })),
);

module.exports = {
  forbidden: [
    ...layerRules,
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true },
    },
    {
      name: "pure-analysis",
      severity: "error",
      from: { path: "^src/(stats|analysis)/" },
      to: { dependencyTypes: ["core"] },
    },
  ],
  options: { includeOnly: "^(src/|node:|fs|path|os|child_process|net|http)", tsPreCompilationDeps: true },
};
