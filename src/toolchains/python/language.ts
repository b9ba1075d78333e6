import type { Language } from "../language.js";
import { planting } from "./planting.js";
import { shipping } from "./shipping.js";

export const language: Language = { extensions: ["py", "pyi"], shipping, planting };
