import pLimit from "p-limit";

/** After a failure nothing new starts, and work that is under way is waited for, so that it is stored. */
export async function inParallel<Item, Result>(
  items: Item[],
  most: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const failures: unknown[] = [];
  const attempt = async (item: Item): Promise<Result[]> => {
    try {
      return failures.length > 0 ? [] : [await work(item)];
    } catch (error) {
      failures.push(error);
      return [];
    }
  };
  const limit = pLimit(most);
  const results = await Promise.all(items.map((item) => limit(attempt, item)));
  if (failures.length > 0) throw failures[0];
  return results.flat();
}
