import { type Blob, type ChangedFile, EXECUTABLE, basePath, readBlobs } from '../../git/index.js';
import { listSome, plural } from '../../system/index.js';
import { byScope } from '../hits.js';
import type { Hit, Probe } from '../probe.js';

const PLAIN = '100644';
const MOST_HITS = 3;
/** A shell runs these even with no `#!` line. */
const SHELL = /\.((ba|z|k)?sh|command)$/i;
/** `#![...]` starts a Rust attribute. */
const SHEBANG = /^#!(?!\[)/;
const PROGRAM = /^(.ELF|[\xcf\xce]\xfa\xed\xfe)/;

export const lostExecBit: Probe = {
  rule: 'maintainability/lost-exec-bit',
  severity: 'concern',
  summary: 'A script loses its executable mode.',
  async run({ change, repo, notice, scopeOf }) {
    const lost = change.files.filter(
      ({ oldMode, newMode, skipped }) => oldMode === EXECUTABLE && newMode === PLAIN && skipped !== 'ignored',
    );
    const unread = lost.filter(({ skipped }) => skipped !== null);
    const blobs = await readBlobs(
      repo,
      unread.flatMap(({ oldOid, newOid }) => [oldOid ?? [], newOid ?? []].flat()),
    );
    const unknown = unread.filter(({ newOid }) => typeof blobs.get(newOid ?? '') === 'string').map(({ path }) => path);
    if (unknown.length > 0)
      notice(`Could not read ${listSome(unknown)} to tell whether the executable mode is needed.`);

    const scripts = lost.filter((file) => {
      const before = file.before[0] ?? startOf(blobs.get(file.oldOid ?? ''));
      const after = file.after[0] ?? startOf(blobs.get(file.newOid ?? ''));
      // A script that gives up its `#!` line with its mode is meant to be sourced or imported from now on.
      if (SHEBANG.test(before)) return SHEBANG.test(after);
      return SHEBANG.test(after) || PROGRAM.test(after) || (SHELL.test(file.path) && SHELL.test(basePath(file)));
    });
    return byScope({ scopeOf }, scripts, ({ path }) => path).flatMap((files) =>
      files.slice(0, MOST_HITS).map((file, i) => hitFor(file, i === MOST_HITS - 1 ? files.slice(MOST_HITS) : [])),
    );
  },
};

function startOf(blob: Blob | undefined): string {
  return Buffer.isBuffer(blob) ? blob.toString('latin1', 0, 4) : '';
}

function hitFor({ path, oldPath }: ChangedFile, rest: readonly ChangedFile[]): Hit {
  const word = /^[\w./][\w./-]*$/.test(path) ? path : `-- '${path.replaceAll("'", "'\\''")}'`;
  const others = listSome(rest.map((file) => `\`${file.path}\``));
  const paragraphs = [
    `Its mode goes from ${EXECUTABLE} to ${PLAIN}${oldPath === null ? '' : ` as it moves from \`${oldPath}\``}, so ` +
      'whatever runs it directly fails with "Permission denied". Restore the mode with ' +
      `\`chmod +x ${word}\`, or on Windows \`git update-index --chmod=+x ${word}\`, and commit.`,
    rest.length > 0 ? `The same goes for ${plural(rest.length, 'more script')}: ${others}.` : '',
  ];
  return {
    title: 'The script is no longer executable',
    body: paragraphs.filter((text) => text !== '').join('\n\n'),
    path,
    line: null,
    key: 'lost its executable mode',
  };
}
