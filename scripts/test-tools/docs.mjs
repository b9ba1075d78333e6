import { say, succeeds } from "../setup.mjs";

export default function install({ conda, system }) {
  system({ sqlite3: "command -v sqlite3" });
  if (succeeds("command -v micromamba")) conda("actionlint", ["actionlint=1.7.12"]);
  else say("without micromamba there is no actionlint, so its one test is skipped");
}
