// The code of a change that its tests are meant to cover.
import { type Change, type ChangedFile, basePath, isTestPath } from '../../../git/index.js';
import { inlineTestLines, readBehaviour } from '../../../languages/index.js';
import { isHandWritten, isOwnVersion } from '../../../probes/index.js';
import { type Part, type Source, changedParts, newSide, oldSide } from './changed-parts.js';

const MOST_FILES = 100;
/** What lies beside the product: examples, benchmarks, stand-ins, and scripts that build or configure it. */
const ASIDE =
  /(^|\/)(\.[\w-]+|_?(examples?|samples?|demos?|playgrounds?|bench(es|marks?)?|fuzz|website|xtask|migrations|mocks?|__mocks__|test[-_]?(utils?|helpers?)))\/|^(perf(ormance)?|scripts?|tools|tasks|build|ci|hack|dist)\/|(^|\/)(setup|bench(marks?)?|noxfile|conf|tasks|[gG](ulp|runt)file|\.\w+rc)\.\w+$|\.(config|conf|stories|bench|test-d)\.\w+$/;

export async function readSources(change: Change): Promise<Source[]> {
  const sources: Source[] = [];
  for (const file of change.files.filter(isProduct).slice(0, MOST_FILES)) {
    const [base, head] = [await readBehaviour(basePath(file), file.before), await readBehaviour(file.path, file.after)];
    if (base && head) sources.push({ file, base, head });
  }
  return sources;
}

function isProduct(file: ChangedFile): boolean {
  const { path, skipped, hunks } = file;
  return skipped === null && hunks.length > 0 && !isTestPath(path) && !ASIDE.test(path) && isHandWritten(file);
}

export function testableParts(source: Source): Part[] {
  const tests = inlineTestLines(source.file.after);
  return changedParts(source).filter((part) => {
    const { definition, versions } = part;
    return !tests.has(definition.line) && (versions ? !versions.now.isTrivial : isLiveStatement(part));
  });
}

/** A definition that comes or goes as a whole does nothing until other code uses it. */
function isLiveStatement({ source: { file, base, head }, hunks }: Part): boolean {
  const declared = (lines: typeof base.tokens): string =>
    lines
      .flat()
      .flatMap(({ kind, text }) => (kind === 'declared' ? text : []))
      .join();
  return (
    file.status !== 'added' &&
    file.status !== 'deleted' &&
    declared(oldSide(base.tokens, hunks)) === declared(newSide(head.tokens, hunks)) &&
    !newSide(file.after, hunks).some((line) => isOwnVersion(line.replace(/\s+/g, '').replaceAll("'", '"')))
  );
}
