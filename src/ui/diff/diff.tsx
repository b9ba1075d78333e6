import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { counted } from "../../domain/figures.js";
import { type DiffFile, type DiffSize, sizeOf } from "./files.js";
import { Rows } from "./rows.js";
import { type DiffRow, segmentsOf } from "./segments.js";

const STEP = 20;
const MOST_UNLISTED = 3;

export function Diff({ files, expanded = false }: { files: DiffFile[]; expanded?: boolean }): JSX.Element {
  const diff = useRef<HTMLDivElement>(null);
  return (
    <div class="diff" ref={diff}>
      {files.length > MOST_UNLISTED && (
        <details class="file-list panel" open>
          <summary>{counted(files.length, "file")}</summary>
          <ul>
            {files.map((file, at) => (
              <li>
                <button type="button" onClick={() => showFile(diff.current?.querySelectorAll(".file")[at])}>
                  <Heading file={file} />
                </button>
              </li>
            ))}
          </ul>
        </details>
      )}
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

export function showFile(file: Element | undefined): void {
  file?.setAttribute("open", "");
  file?.scrollIntoView();
  file?.querySelector("summary")?.focus({ preventScroll: true });
}

function Heading({ file }: { file: DiffFile }): JSX.Element {
  return (
    <>
      <code>{file.from ? `${file.from} → ${file.path}` : file.path}</code>
      {!file.isText && (file.omitted || file.hunks.length > 0) && <Size files={[file]} />}
      {file.status !== "changed" && <span class="badge">{file.status}</span>}
      {file.isTest && <span class="badge middling">tests</span>}
    </>
  );
}

function File({ file, expanded }: { file: DiffFile; expanded: boolean }): JSX.Element {
  const segments = useMemo(() => segmentsOf(file), [file]);
  return (
    <details class="file panel" open>
      <summary>
        <Heading file={file} />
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
  rows: DiffRow[];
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
