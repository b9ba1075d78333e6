import type { Language } from "../language.js";
import { planting } from "./planting.js";
import { shipping } from "./shipping.js";
import { syntax } from "./syntax.js";

export const language: Language = { extensions: ["py", "pyi"], syntax, shipping, planting };
