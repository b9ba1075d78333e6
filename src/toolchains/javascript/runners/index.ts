import { ava } from "./ava.js";
import { bunTest } from "./bun-test.js";
import { jest } from "./jest.js";
import { mocha } from "./mocha.js";
import { nodeTest } from "./node-test.js";
import type { JavaScriptRunner } from "./runner.js";
import { tap } from "./tap.js";
import { tape } from "./tape.js";
import { vitest } from "./vitest.js";

export const RUNNERS: JavaScriptRunner[] = [vitest, jest, mocha, ava, tap, tape, nodeTest, bunTest];
