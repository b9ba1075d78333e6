/** Callers with the same key share one attempt. An attempt that fails is forgotten. */
export function remember<Value>(
  attempts: Map<string, Promise<Value>>,
  key: string,
  attempt: () => Promise<Value>,
): Promise<Value> {
  const pending = attempts.get(key) ?? attempt();
  attempts.set(key, pending);
  pending.catch(() => attempts.delete(key));
  return pending;
}
