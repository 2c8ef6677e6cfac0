const VARIABLE = /\$(?:(\w+)|\{(\w+)\})/g;

export function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].map(([, bare, braced]) => bare ?? braced ?? '');
}

/** Fills in `$NAME` and `${NAME}` as a shell would, and runs nothing. */
export function expandVariables(text: string, variables: ReadonlyMap<string, string>): string {
  return text.replace(VARIABLE, (_, bare?: string, braced?: string) => variables.get(bare ?? braced ?? '') ?? '');
}
