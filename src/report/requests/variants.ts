import type { VariantFindings } from "../../analysis/variants/variants.js";
import { variantsWording } from "../../analysis/wording/variants.js";
import { blocks, legendText, printable, remarkText, type Terminal, table } from "../terminal.js";

export function variantsText(findings: VariantFindings, terminal: Terminal): string {
  const { headline, tables, remarks } = variantsWording(findings);
  return blocks(
    headline.length > 0 && remarkText("Requests", headline, terminal),
    ...tables.map(({ columns, rows, legend }) => {
      const cells = rows.map((row) => row.map(printable));
      return `${table(columns, cells, terminal)}\n${legendText(legend, terminal)}`;
    }),
    remarks.map(({ title, sentences }) => remarkText(title, sentences, terminal)).join("\n"),
  );
}
