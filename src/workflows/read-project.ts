import { NOTHING_STATED, type Stated } from "../domain/stated.js";
import type { Snapshot } from "../git/snapshot.js";

/** What a commit states about the tests in `testPaths`, or about all its tests when none is named. */
export async function readProject(_tree: Snapshot, _testPaths: string[] = []): Promise<Stated> {
  return NOTHING_STATED;
}
