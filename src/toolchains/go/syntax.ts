import type { Syntax } from "../language.js";

const query = `
(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
(import_spec path: (_) @given)

(function_declaration name: (_) @name) (method_declaration name: (_) @name) (method_elem name: (_) @name)
(source_file (_ [(type_spec name: (_) @name) (type_alias name: (_) @name) (const_spec name: (identifier) @name) (var_spec name: (identifier) @name)]))
(source_file (_ (var_spec_list (var_spec name: (identifier) @name))))

(field_declaration (field_identifier) @member)

[(function_declaration name: (_) @local) (type_spec name: (_) @local) (const_spec (identifier) @local) (var_spec (identifier) @local)
 (field_declaration (field_identifier) @local) (short_var_declaration left: (_ (identifier) @local)) (range_clause left: (_ (identifier) @local))]

[(field_declaration_list) (interface_type) (var_spec_list) (const_declaration "(") (type_declaration "(")] @body

(import_declaration) @import
`;

export const IMPORTS = /^import\s*(\([^)]*\)|.*)/gm;

export function moduleNameIn(goMod: string): string | undefined {
  return /^module\s+"?([^\s"]+)/m.exec(goMod)?.[1];
}

export const syntax: Syntax = {
  grammarOf: () => "go",
  query,
  hasLocalFields: true,
  isPrivate: ({ name }) => /^[a-z_]/.test(name),
  isImposed: ({ name }) => /^(main|init|String|Error|Unwrap|(Unm|M)arshal(JSON|Text))$/.test(name),
  mayOverride: /^func \(/,
  shapeOf: (parameters) => String(parameters.length),
  tidyImports(source) {
    const code = source.replace(IMPORTS, "").replace(/^\s*\/\/.*/gm, "");
    const seen = new Set<string>();
    return source.replace(IMPORTS, (_, list: string) => {
      const kept = [...list.matchAll(/(?:([\w.]+) )?"([^"]+)"/g)].filter(([spec, alias, path = ""]) => {
        // A package is named by some word of its path's end, as in go-yaml, yaml.v3 and chi/v5.
        const names = alias ? [alias] : (/[^/]*$/.exec(path.replace(/\/v\d+$/, ""))?.[0].split(/\W/) ?? []);
        const isUsed = names.some((name) => /^[_.]$/.test(name) || new RegExp(`\\b${name}\\.\\w`).test(code));
        return isUsed && !seen.has(spec) && seen.add(spec);
      });
      return `import (${kept.map(([spec]) => `\n\t${spec}`).join("")}\n)`;
    });
  },
};
