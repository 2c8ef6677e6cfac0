/** A variable that is null has a value that cannot be known from the Dockerfile. */
export type DockerfileVariables = ReadonlyMap<string, string | null>;

const PART = /'([^']*)'|"([^"\\`]*)"|([^'"\\`]+)/gy;
const VARIABLE = /\$(?:(\w+)|\{(\w+)(?:(:?[-+])([^${}]*))?\})/g;

/**
 * A Dockerfile word without its quotes and with its variables filled in. Null if its value cannot be told, or if it
 * uses a form on which engines may differ.
 */
export function expandWord(word: string, variables: DockerfileVariables): string | null {
  const parts = [...word.matchAll(PART)];
  if (parts.map(([part]) => part).join('') !== word) return null;
  const values = parts.map(([, single, double, bare]) => single ?? fill(double ?? bare ?? '', variables));
  return values.includes(null) ? null : values.join('');
}

function fill(text: string, variables: DockerfileVariables): string | null {
  let known = !text.replace(VARIABLE, '').includes('$');
  const filled = text.replace(VARIABLE, (_, plain?: string, braced?: string, operator?: string, other?: string) => {
    const value = variables.get(plain ?? braced ?? '');
    // An undeclared variable may come from the engine or the base image.
    if (value === null || value === undefined || (value === '' && operator?.length === 1)) known = false;
    if (!operator) return value ?? '';
    return (operator.endsWith('-') ? value || other : value && other) ?? '';
  });
  return known ? filled : null;
}
