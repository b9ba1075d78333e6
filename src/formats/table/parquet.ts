import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { LIMITS, refuseCount, refuseSize } from "../files/limits.js";
import { unreadable } from "../files/source.js";
import type { RawTable } from "./grid.js";
import { recordGrid } from "./records.js";

export async function parquetGrid(bytes: Buffer, name: string): Promise<RawTable> {
  try {
    const file = new Uint8Array(bytes).buffer;
    const metadata = parquetMetadata(file);
    const chunks = metadata.row_groups.flatMap(({ columns }) =>
      columns.flatMap((one) => one.meta_data ?? []),
    );
    const size = chunks.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0);
    const cells = chunks.reduce((sum, chunk) => sum + Number(chunk.num_values), 0);
    refuseSize(`${name}, unpacked,`, size);
    refuseCount(name, Number(metadata.num_rows), "rows", LIMITS.rows);
    refuseCount(name, cells, "cells", LIMITS.cells);
    return recordGrid(await parquetReadObjects({ file, metadata, compressors }), name);
  } catch (error) {
    throw unreadable(name, error);
  }
}
