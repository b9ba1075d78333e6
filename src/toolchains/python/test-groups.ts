/** Of the names of groups or extras, those for tests, or else those for development in general. */
export function forTests(names: string[]): string[] {
  const testing = names.filter((name) => /^(unit[-_]?)?test(s|ing)?$/i.test(name));
  return testing.length > 0 ? testing : names.filter((name) => /^dev(elop(ment)?)?$/i.test(name));
}
