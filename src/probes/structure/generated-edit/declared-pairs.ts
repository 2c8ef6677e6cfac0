import { type ChangedFile, basePath } from '../../../git/change.js';
import { readTree } from '../../../git/read-tree.js';
import { type PathTest, matchGlobs } from '../../../system/match-globs.js';
import { listSome } from '../../../system/words.js';
import type { Hit, ProbeContext } from '../../probe.js';

/** One hit for each declared pair of which only one side changed. */
export async function declaredPairs({ change, repo, declared, notice }: ProbeContext): Promise<Hit[]> {
  const changed = (test: PathTest): ChangedFile[] =>
    change.files.filter((file) => test(file.path) || test(basePath(file)));
  const pairs = declared.generated.map((pair) => {
    const [isOutput, isSource] = [matchGlobs([pair.path]), matchGlobs(pair.from)];
    // An output may lie among its sources, as `src/schema.gen.ts` does in `src/**`.
    const sources = changed((path) => isSource(path) && !isOutput(path));
    return { ...pair, isOutput, outputs: changed(isOutput), sources };
  });
  // Several pairs may name one output, and a change to the source of any of them accounts for it.
  const settled = new Set(pairs.flatMap(({ outputs, sources }) => (sources.length > 0 ? outputs : [])));

  const hits: Hit[] = [];
  for (const { path, from, isOutput, outputs, sources } of pairs) {
    const unexplained = outputs.filter((file) => isEdited(file) && !settled.has(file));
    for (const file of unexplained) settled.add(file);
    if (unexplained[0]) hits.push(editedByHand(from, unexplained[0], unexplained.slice(1)));

    const edited = sources.filter(isEdited);
    if (edited[0] === undefined || outputs.some(isEdited)) continue;
    const isCommitted = [...(await readTree(repo, change.head)).keys()].some(isOutput);
    if (isCommitted) hits.push(leftStale(path, edited[0], edited));
    else notice(`The config declares ${path} as generated, but no such file is committed.`);
  }
  return hits;
}

function isEdited({ oldOid, newOid }: ChangedFile): boolean {
  return oldOid !== newOid;
}

function editedByHand(from: readonly string[], file: ChangedFile, rest: readonly ChangedFile[]): Hit {
  const others = rest.length > 0 ? ` The same goes for ${listed(rest.map(({ path }) => path))}.` : '';
  return {
    title: `A generated file is ${file.status === 'deleted' ? 'deleted' : 'changed'} without its source`,
    body:
      `The config says that \`${file.path}\` is generated from ${listed(from)}, which did not change. The next run of ` +
      `the generator undoes an edit made by hand: edit the source, and generate the file again.${others}`,
    path: file.path,
    line: null,
    side: file.status === 'deleted' ? 'base' : 'head',
    key: 'changed without its source',
  };
}

function leftStale(output: string, file: ChangedFile, sources: readonly ChangedFile[]): Hit {
  const hunk = file.hunks.find(({ newCount }) => newCount > 0);
  return {
    title: `The source of ${output} changed, but it was not generated again`,
    body:
      `The config says that \`${output}\` is generated from ${listed(sources.map(({ path }) => path))}. Only the ` +
      'source changed, so the two may now disagree. Run the generator and commit what it writes.',
    path: file.path,
    line: hunk?.newStart ?? null,
    side: file.status === 'deleted' ? 'base' : 'head',
    key: `source of ${output}`,
  };
}

function listed(paths: readonly string[]): string {
  return listSome(paths.map((path) => `\`${path}\``));
}
