const COMMON = new Set(
  `about after again all also and any are because been before being but can cannot could did does doesn don each even
  fix for from get gets had has have here how instead into isn its just like make more must need needs not now off once
  one only other our out please really same should some still than that the their them then there these they this those
  too under use used using very want was way were what when where whether which while who why will with without would
  you your`.split(/\s+/),
);

/** The words that carry a text's meaning, in lower case and without their commonest endings. */
export function contentWords(text: string): Set<string> {
  const words = text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  return new Set(
    words.filter((word) => !COMMON.has(word)).map((word) => word.replace(/(?<=...)(ing|ed|es|e|s)$/, "")),
  );
}

/** Whether `item` stands in `text` whole: 30 does not survive as 300, nor `parse` as `parseAll`. */
export function holds(text: string, item: string): boolean {
  const joins = (inner: string, outer: string): boolean => /\w/.test(inner) && /\w/.test(outer);
  for (let at = text.indexOf(item); at >= 0; at = text.indexOf(item, at + 1)) {
    const after = text.slice(at + item.length, at + item.length + 2);
    const longer = /\d$/.test(item) && /^\.\d/.test(after);
    if (!longer && !joins(item.charAt(0), text.charAt(at - 1)) && !joins(item.slice(-1), after.charAt(0)))
      return true;
  }
  return false;
}
