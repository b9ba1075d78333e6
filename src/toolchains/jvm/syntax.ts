import type { Syntax } from "../language.js";

const query = `
[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string

[(class_declaration name: (_) @name) (interface_declaration name: (_) @name) (enum_declaration name: (_) @name)
 (record_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)
 (method_declaration name: (_) @name) (constructor_declaration name: (_) @name)
 (field_declaration (variable_declarator name: (_) @name)) (constant_declaration (variable_declarator name: (_) @name))]

(enum_constant name: (_) @member)

[(variable_declarator name: (_) @local) (method_declaration name: (_) @local) (class_declaration name: (_) @local)]

(_ body: [(class_body) (interface_body) (enum_body)] @body)
(enum_body_declarations) @body

(import_declaration) @import
`;

export const syntax: Syntax = {
  grammarOf: () => "java",
  query,
  isPrivate: ({ head, owner }) => !/\b(public|protected) /.test(head) && !/\binterface /.test(owner),
  // No test can reach what is private to its class, so one that has the name means something else.
  isImposed: ({ name, head }) =>
    /^(toString|equals|hashCode|compareTo|iterator|close|clone|main)$/.test(name) ||
    /@Override\b|\bprivate /.test(head),
  shapeOf: (parameters) => parameters.map((parameter) => parameter.replace(/^final |\s*\w+$/g, "")).join(),
};
