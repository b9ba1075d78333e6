const BRACKETED_LIST = String.raw`\[[^[\]]*\]`;
const YAML_LIST = String.raw`(?:-[ \t]+\S+\s*)+`;

/**
 * The paths and package names given to the named flags or settings. Configuration may be a program, which must not run
 * outside the sandbox, so JavaScript, JSON, YAML and flags are all read as text.
 */
export function valuesOf(names: string[], text: string): string[] {
  const setting = String.raw`(?:${names.join("|")})['"]?(?:\s*[:=]\s*| )(${BRACKETED_LIST}|${YAML_LIST}|\S+)`;
  return [...text.matchAll(new RegExp(setting, "g"))].flatMap(
    ([, value = ""]) => value.match(/[\w@./][\w@./-]*/g) ?? [],
  );
}
