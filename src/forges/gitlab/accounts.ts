export interface User {
  username: string;
  name: string;
  /** Only some replies have it. */
  bot?: boolean;
}

/** The names that GitLab gives to access tokens, service accounts and its own bots, and that people give to theirs. */
const BOT = /^(?:project|group)_\d+_bot|^service_account_|^GitLabDuo$|[-_]bot$/i;
/** A person's private address for commits, and an access token's. */
const NO_REPLY =
  /^\d+-([^@]+)@users\.noreply\.|^((?:project|group)_\d+_bot[^@]*|service_account_[^@]+)@noreply\./i;

export function loginOf(user: Omit<User, "name"> | null | undefined): string | null {
  // Ghost takes over what a deleted account wrote.
  if (!user || user.username === "ghost") return null;
  return user.bot || BOT.test(user.username) ? `${user.username}[bot]` : user.username;
}

/** GitLab ties no commit to an account. Its address may name one, or its name may be that of just one participant. */
export function authorOf(name: string, email: string, participants: User[]): string | null {
  const username = NO_REPLY.exec(email)?.slice(1).find(Boolean);
  if (username) return loginOf(participants.find((user) => user.username === username) ?? { username });
  const namesakes = participants.filter((user) =>
    [user.name, user.username].some((known) => known?.toLowerCase() === name.toLowerCase()),
  );
  const [login = null, another] = new Set(namesakes.map(loginOf));
  return another === undefined ? login : null;
}
