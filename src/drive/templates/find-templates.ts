/** Words that stand alone in Go's templates, as in `docker inspect -f '{{range .Mounts}}{{.Name}}{{end}}'`. */
export const GO_WORDS = ['end', 'else', 'break', 'continue', 'println'];

const TEMPLATE = new RegExp(
  String.raw`(?<!\$)\{\{[ \t]*(?!(?:${GO_WORDS.join('|')})[ \t}])([A-Za-z_][\w-]*(?:\.[\w-]+)*)[ \t]*\}\}`,
  'g',
);

export interface Template {
  /** What is between the braces. */
  name: string;
  written: string;
  start: number;
}

export function findTemplates(text: string): Template[] {
  return [...text.matchAll(TEMPLATE)].map((match) => ({ name: match[1] ?? '', written: match[0], start: match.index }));
}

export function replaceTemplates(text: string, valueOf: (name: string) => string): string {
  return text.replace(TEMPLATE, (_, name: string) => valueOf(name));
}

/** What templates stand for, by the text between the braces. */
export type TemplateValues = Pick<ReadonlyMap<string, string>, 'get'>;
