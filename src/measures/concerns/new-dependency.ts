import { packagesIn } from "../../toolchains/manifest-entries.js";
import { type ChangedFile, isComment, type Lines, type Rule } from "./change.js";

/** A package that the human's fix did without. */
export const newDependency: Rule = ({ files, fix }) => {
  const known = new Set([
    ...fix.flatMap((file) => namesIn(file, "added")),
    ...files.flatMap((file) => namesIn(file, "removed")),
  ]);
  return files.flatMap((file) =>
    [...new Set(namesIn(file, "added"))]
      .filter((name) => !known.has(name))
      .map((name) => `adds ${name} to ${file.path}`),
  );
};

function namesIn({ path, hunks }: ChangedFile, side: keyof Lines): string[] {
  return hunks.flatMap((hunk) =>
    packagesIn(
      path,
      hunk[side].filter((line) => !isComment(line)),
      hunk.context,
    ),
  );
}
