import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { counted } from "../../domain/figures.js";
import { type DiffFile, type DiffSize, sizeOf } from "./files.js";
import { Rows } from "./rows.js";
import { type Row, segmentsOf } from "./segments.js";

const STEP = 20;

export function Diff({ files, expanded = false }: { files: DiffFile[]; expanded?: boolean }): JSX.Element {
  return (
    <div class="diff">
      {files.map((file) => (
        <File file={file} expanded={expanded} />
      ))}
    </div>
  );
}

/** Lines added and removed. */
export function Size({ files }: { files: DiffFile[] }): JSX.Element {
  const count = (kind: keyof DiffSize): string =>
    files.reduce((total, file) => total + sizeOf(file)[kind], 0).toLocaleString("en-US");
  return (
    <span>
      <span class="size good">+{count("added")}</span> <span class="size bad">−{count("removed")}</span>
    </span>
  );
}

function File({ file, expanded }: { file: DiffFile; expanded: boolean }): JSX.Element {
  const segments = useMemo(() => segmentsOf(file), [file]);
  return (
    <details class="file panel" open>
      <summary>
        <code>{file.path}</code>
        {!file.isText && <Size files={[file]} />}
        {file.status !== "changed" && <span class="badge">{file.status}</span>}
        {file.isTest && <span class="badge middling">tests</span>}
      </summary>
      {file.remark && <p class="quiet">{file.remark}</p>}
      {segments.map(({ folded, rows }, at) =>
        folded && !(expanded && rows.length > 0) ? (
          <Fold rows={rows} path={file.path} isFirst={at === 0} isLast={at === segments.length - 1} />
        ) : (
          <Rows rows={rows} path={file.path} />
        ),
      )}
    </details>
  );
}

interface FoldProps {
  rows: Row[];
  path: string;
  isFirst: boolean;
  isLast: boolean;
}

/** Unchanged lines, which open from either end. */
function Fold({ rows, path, isFirst, isLast }: FoldProps): JSX.Element {
  const [top, setTop] = useState(0);
  const [bottom, setBottom] = useState(0);
  const hidden = rows.length - top - bottom;
  if (rows.length === 0) return <div class="fold quiet">&emsp;⋯</div>;
  return (
    <>
      <Rows rows={rows.slice(0, top)} path={path} />
      {hidden > 0 && (
        <div class="fold">
          <button type="button" onClick={() => setTop(top + hidden)}>
            ↕ Show {counted(hidden, "unchanged line")}
          </button>
          {hidden > STEP && !isFirst && (
            <button type="button" onClick={() => setTop(top + STEP)}>
              ↓ Next {STEP}
            </button>
          )}
          {hidden > STEP && !isLast && (
            <button type="button" onClick={() => setBottom(bottom + STEP)}>
              ↑ Previous {STEP}
            </button>
          )}
        </div>
      )}
      <Rows rows={rows.slice(rows.length - bottom)} path={path} />
    </>
  );
}
