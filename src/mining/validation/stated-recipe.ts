import type { DependencySet, Recipe, Step } from "../../domain/recipe.js";
import type { Stated } from "../../domain/stated.js";
import { servicesFor } from "../../sandbox/services/choose.js";
import type { MiningSettings } from "../settings.js";

/** The variables, services and set-up that the project states, wherever mergerate.yaml leaves them open. */
export function surroundingsOf(
  stated: Stated,
  settings: MiningSettings,
  { dependencies, build }: Pick<Recipe, "dependencies" | "build">,
): Pick<Recipe, "env" | "services" | "setup"> {
  const setup = setupOf(stated, settings.setup).filter((step) => !build.some((own) => isSameStep(own, step)));
  return {
    env: { ...variablesOf(stated, dependencies), ...settings.env },
    services: servicesFor(stated.services, settings.services),
    ...(setup.length > 0 && { setup }),
  };
}

function setupOf({ steps }: Stated, configured: string | undefined): Step[] {
  if (configured === undefined) return steps.map(({ command, cwd }) => ({ command, cwd }));
  return configured === "" ? [] : [{ command: `set -e\n${configured}`, cwd: "." }];
}

export function isSameStep(a: Step, b: Step): boolean {
  return a.command === b.command && a.cwd === b.cwd;
}

/** A toolchain's own variables keep its programs offline and its imports in the tree, so they are only added to. */
function variablesOf({ variables }: Stated, dependencies: DependencySet[]): Record<string, string> {
  const ours: Record<string, string> = Object.assign(
    {},
    ...dependencies.flatMap((set) => [set.env, set.offlineEnv]),
  );
  const entries = variables.flatMap(({ name, value }) => {
    if (!Object.hasOwn(ours, name)) return [[name, value]];
    return name.endsWith("PATH") ? [[name, `${value}:${ours[name]}`]] : [];
  });
  return Object.fromEntries(entries);
}
