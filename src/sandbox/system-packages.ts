import { existsSync } from "node:fs";

/** One thing's packages, under each manager that has it. */
export interface SystemPackage {
  apt?: string;
  dnf?: string;
  apk?: string;
  brew?: string;
  /** For what a distribution lacks. */
  conda?: string;
}

const COMMANDS = {
  apt: "sudo apt-get install",
  dnf: "sudo dnf install",
  apk: "sudo apk add",
  brew: "brew install",
  conda: "conda install -c conda-forge",
};

export function packageManager(): keyof SystemPackage {
  if (process.platform === "darwin") return "brew";
  return (["dnf", "apk"] as const).find((name) => isSystemProgram(name) && !isSystemProgram("apt")) ?? "apt";
}

function isSystemProgram(name: string): boolean {
  return ["/usr/bin", "/sbin"].some((folder) => existsSync(`${folder}/${name}`));
}

/** The command that installs it on this machine, or else on Debian. */
export function installCommand(packages: SystemPackage): string {
  const manager = ([packageManager(), "conda"] as const).find((name) => packages[name]) ?? "apt";
  return `${COMMANDS[manager]} ${packages[manager]}`;
}
