/** What clouds and routers put before a maker's name: a path, a region and the maker. */
const PREFIX = /^(.*\/)?([a-z-]+\.)?(anthropic|openai|google)\.|^.*\//;
/** What they and the harnesses put after it: a release date, a revision or a context size. */
const SUFFIX = /([-@](\d{8}|\d{4}-\d\d-\d\d)|-v\d+:\d+|(?<=^claude.*)-v\d+|[-:@]latest|@default|\[\w+\])+$/;

/** The maker's own name for a model: `us.anthropic.claude-sonnet-5-5-v1:0` is `claude-sonnet-5-5`. */
export function plainModelName(model: string): string {
  const name = model.slice(-200).toLowerCase().replace(PREFIX, "").replace(SUFFIX, "");
  return name.startsWith("claude") ? name.replaceAll(".", "-") : name;
}

/** Whether `model` is what was asked for as `named`, which may be a family's name such as `opus`. */
export function isSameModel(named: string, model: string): boolean {
  const [wanted = "", got = ""] = [named, model].map(identityOf);
  return wanted === got || (/^[a-z]+$/.test(wanted) && got.split("-").includes(wanted));
}

/** Routers write `claude-sonnet-4-5` as `claude-4.5-sonnet` too, and add a snapshot or a way of serving it. */
function identityOf(model: string): string {
  const served = model.replace(/:(free|nitro|floor|exacto)$/, "");
  const parts = plainModelName(served)
    .replace(/(-preview)?(-0|-0\d{2,3}|-\d\d-\d\d)?$/, "")
    .split(/[-.]/);
  const isNumber = (part: string): boolean => /^\d+$/.test(part);
  return [...parts.filter((part) => !isNumber(part)), ...parts.filter(isNumber)].join("-");
}
