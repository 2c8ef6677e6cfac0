// Changes the ranges by which manifests and lock files ask for one package, and keeps the files' layout.
import { StepFailure } from '../../../sandbox/index.js';
import { type Json, objectOf } from '../../../system/index.js';
import { type Request, installedName } from './lock-file.js';
import { parseManifest } from './npm-project.js';

export interface RangeEdit {
  request: Request;
  was: string;
  now: string;
}

export function editManifest(text: string, name: string, { request: { section, by }, now }: RangeEdit): string {
  const wanted = parseManifest(text);
  objectOf(wanted[section])[name] = now;
  const line = new RegExp(`("${name.replaceAll('.', '\\.')}"\\s*:\\s*)"[^"]*"`, 'g');
  // The name may stand in several places. The right one is that whose change has no other effect.
  for (const { 0: whole, 1: key = '', index } of text.matchAll(line)) {
    const edited = `${text.slice(0, index)}${key}${JSON.stringify(now)}${text.slice(index + whole.length)}`;
    if (JSON.stringify(parseManifest(edited)) === JSON.stringify(wanted)) return edited;
  }
  throw new StepFailure(
    `${by} does not list ${name} where the lock file says. Run \`npm install\`, and commit the result.`,
  );
}

/** For the requests of third parties. Those are found by name and version, because npm may move them. */
export function editLock(text: string, name: string, edits: readonly RangeEdit[]): string {
  const lock = parseManifest(text);
  for (const [path, entry] of Object.entries(objectOf(lock.packages) as Record<string, Json>)) {
    for (const { request, was, now } of edits) {
      const isIt = `${installedName(path)}@${String(entry.version)}` === request.by;
      const ranges = objectOf(entry[request.section]);
      if (isIt && ranges[name] === was) ranges[name] = now;
    }
  }
  // npm writes the file again with the indent and the line ends that it finds.
  const [, newline = '\n', indent = '  '] = /\{(\r?\n)([ \t]*)/.exec(text) ?? [];
  return `${JSON.stringify(lock, null, indent)}\n`.replaceAll('\n', newline);
}
