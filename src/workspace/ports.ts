import type { Environments } from "./environments.js";
import type { InstallPorts } from "./install-ports.js";

/** The same, with the installs that the machine has made. */
export interface WorkspacePorts extends InstallPorts {
  environments: Environments;
}
