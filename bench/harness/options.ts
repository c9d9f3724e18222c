/** From the command line, for whoever is looking into a figure. */
export const options: { profileDir?: string; seconds?: number; only: string[] } = { only: [] };

/** Those of `names` that `--only` lists, or all of them if it lists none. */
export function narrowed<Name extends string>(names: Name[]): Name[] {
  const listed = names.filter((name) => options.only.includes(name));
  return listed.length > 0 ? listed : names;
}
