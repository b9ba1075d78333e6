import type { Syntax } from "../language.js";

const FUNCTION = "[(arrow_function) (function_expression) (generator_function)]";
const REQUIRE = '(call_expression function: (identifier) @_f (#eq? @_f "require"))';
const EXPORTS = String.raw`left: (_) @_e (#match? @_e "^(module\\.)?exports\\b")`;

const DECLARATION = `[
  (function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)
  (class_declaration name: (_) @name) (abstract_class_declaration name: (_) @name) (enum_declaration name: (_) @name)
  (interface_declaration name: (_) @name) (type_alias_declaration name: (_) @name) (function_signature name: (_) @name)
  (lexical_declaration (variable_declarator name: (identifier) @name))
  (variable_declaration (variable_declarator name: (identifier) @name))]`;

const query = String.raw`
(comment) @comment
[(string) (template_string) (regex)] @string
(binary_expression left: (unary_expression "typeof") right: (string) @given)

(program ${DECLARATION})
(export_statement ${DECLARATION})
(ambient_declaration ${DECLARATION})
(method_definition name: (_) @name) (method_signature name: (_) @name) (abstract_method_signature name: (_) @name)
(public_field_definition name: (_) @name value: ${FUNCTION})
(assignment_expression left: (member_expression property: (_) @name) right: ${FUNCTION})

(pair key: (property_identifier) @member) (property_signature name: (_) @member) (public_field_definition name: (_) @member)
(enum_body name: (_) @member) (enum_assignment name: (_) @member)
(shorthand_property_identifier_pattern) @member (pair_pattern key: (property_identifier) @member)
(member_expression object: (_) @_o property: (_) @member (#match? @_o "(^this|[cC]onfig|settings|params|props|exports)$"))
(member_expression object: (_) @_o property: (_) @option (#match? @_o "[oO]pt(ion)?s?$"))

[(function_declaration name: (_) @local) (class_declaration name: (_) @local) (enum_declaration name: (_) @local)
 (interface_declaration name: (_) @local) (type_alias_declaration name: (_) @local)
 (variable_declarator name: (identifier) @local) (for_in_statement left: (identifier) @local)]

[(class_body) (enum_body)] @body
(internal_module body: (_) @body)
(export_statement value: (object) @body)
(assignment_expression ${EXPORTS} right: (object) @body)
(program (expression_statement (call_expression function: (parenthesized_expression (_ body: (statement_block) @body)))))

(import_statement) @import
(_ (variable_declarator value: [${REQUIRE} (member_expression object: ${REQUIRE}) (await_expression (call_expression function: (import)))])) @import
[(export_statement source: (_)) (export_statement (export_clause)) (shorthand_property_identifier)] @export
(expression_statement (assignment_expression ${EXPORTS} (#match? @_e "exports\\.") right: [(identifier) (member_expression) ${REQUIRE}])) @export
[(interface_declaration) (type_alias_declaration) (ambient_declaration)] @type
(export_statement [(interface_declaration) (type_alias_declaration) (ambient_declaration)]) @type
`;

export const syntax: Syntax = {
  // JavaScript may hold JSX under any name, and only plain TypeScript has casts in angle brackets.
  grammarOf: (path) => (/\.[cm]?ts$/.test(path) ? "typescript" : "tsx"),
  query,
  importsFiles: true,
  isPrivate: ({ name, head }) => /^#|^_(?!_.*__$)/.test(name) || /^(private|protected) /.test(head),
  isImposed: ({ name, head }) =>
    /^(constructor|toString|toJSON|valueOf|next|cause|default|_(read|write|transform|flush|final|destroy))$/.test(
      name,
    ) || /\boverride /.test(head),
  mayOverride: /\b(extends|implements)\b/,
};
