import type { CloudName } from "../../domain/provider.js";
import { azure, foundry } from "./azure.js";
import { bedrock, bedrockMantle } from "./bedrock.js";
import type { Cloud } from "./cloud.js";
import { vertex } from "./vertex.js";

export const CLOUDS: Record<CloudName, Cloud> = {
  bedrock,
  "bedrock-mantle": bedrockMantle,
  vertex,
  foundry,
  azure,
};
