import type { Syntax } from "../language.js";
import { inlineTestLines } from "./inline-tests.js";

const query = `
[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string

[(function_item name: (_) @name) (function_signature_item name: (_) @name) (struct_item name: (_) @name)
 (enum_item name: (_) @name) (trait_item name: (_) @name) (type_item name: (_) @name) (mod_item name: (_) @name)
 (const_item name: (_) @name) (static_item name: (_) @name) (macro_definition name: (_) @name)]

(field_declaration name: (_) @member) (enum_variant name: (_) @member)

[(function_item name: (_) @local) (struct_item name: (_) @local) (enum_item name: (_) @local) (const_item name: (_) @local)
 (let_declaration pattern: (identifier) @local) (for_expression pattern: (identifier) @local)]

[(declaration_list) (field_declaration_list) (enum_variant_list)] @body

[(use_declaration) (extern_crate_declaration)] @import
[(use_declaration (visibility_modifier)) (mod_item !body)] @export
`;

export const syntax: Syntax = {
  grammarOf: () => "rust",
  query,
  testLines: inlineTestLines,
  importsFiles: true,
  // The methods of a public trait are public without saying so.
  isPrivate: ({ head, owner }) =>
    /^(pub\(\w+\) |(const |async |unsafe )*(fn|struct|enum|const|static) )/.test(head) &&
    !/^pub (unsafe )?trait /.test(owner),
  isImposed: ({ name, owner }) => /^(main|tests)$/.test(name) || /^(unsafe )?impl\b.* for /.test(owner),
  shapeOf: (parameters) => String(parameters.length),
};
