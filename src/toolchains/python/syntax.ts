import type { Syntax } from "../language.js";

const IMPORT = "[(import_statement) (import_from_statement) (future_import_statement)]";

const query = `
(comment) @comment
(expression_statement . (string) .) @comment
(string) @string

(function_definition name: (_) @name) (class_definition name: (_) @name)
(module (expression_statement (assignment left: (identifier) @name)))

(class_definition body: (block (expression_statement (assignment left: (identifier) @member))))
(assignment left: (attribute object: (_) @_o attribute: (_) @member (#eq? @_o "self")))
(typed_parameter . (identifier) @member)
(default_parameter name: (_) @option) (typed_default_parameter name: (_) @option)
(call function: (_) @_f arguments: (argument_list (keyword_argument name: (_) @member)) (#match? @_f "^dict$|update$"))

[(function_definition name: (_) @local) (class_definition name: (_) @local) (assignment left: (identifier) @local)
 (for_statement left: (identifier) @local) (for_in_clause left: (identifier) @local) (as_pattern_target (identifier) @local)
 (aliased_import alias: (_) @local)]

(class_definition body: (_) @body)

${IMPORT} @export
(module [(if_statement consequence: (block . ${IMPORT})) (try_statement body: (block . ${IMPORT}))] @export)
(expression_statement (_ left: (identifier) @_a (#eq? @_a "__all__"))) @export
`;

export const syntax: Syntax = {
  grammarOf: () => "python",
  query,
  importsFiles: true,
  isPrivate: ({ name }) => name.startsWith("_"),
  isImposed: ({ name, head }) => /^(__\w+__|self|cls)$/.test(name) || /@(\w+\.)?override\b/.test(head),
  mayOverride: /\bclass \w+\(/,
};
