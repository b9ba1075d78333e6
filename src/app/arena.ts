import { analyseArena } from "../analysis/arena/analyse-arena.js";
import type { ArenaFindings } from "../analysis/arena/findings.js";
import type { Notice } from "../formats/notice.js";
import { readVotes, type VoteOptions } from "../formats/votes/read-votes.js";
import { type CommonOptions, contextOf } from "../project/context.js";

export interface ArenaOptions extends VoteOptions {
  /** A table of pairwise votes. */
  file: string;
}

/** Rates models from a file of pairwise votes. */
export async function arena(
  options: CommonOptions & ArenaOptions,
): Promise<ArenaFindings & { notices: Notice[] }> {
  const { directory, emit } = contextOf(options);
  const { votes, notices } = await readVotes(options.file, { ...options, directory });
  for (const notice of notices) emit({ type: "notice", ...notice });
  return { ...analyseArena(votes), notices };
}
