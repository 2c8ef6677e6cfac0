import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { SUBMODULE, SYMLINK, batchBySize, readTree } from '../../git/index.js';
import { isAgentFile } from '../../models/index.js';
import { UserError, codeOf, messageOf } from '../../system/index.js';
import type { Sources } from '../sources.js';

const BATCH_BYTES = 2 * 1024 * 1024;
/** Git can hold names that a file system cannot: too long, or the same as another but for case. */
const UNWRITABLE_NAME = /^E(EXIST|NOTDIR|ISDIR|NAMETOOLONG|INVAL|ILSEQ)$/;

const made = new WeakMap<Sources, Promise<string>>();
const removers = new WeakMap<Sources, () => void>();

/**
 * A private folder that holds the head's text files, masked, and nothing that an agent CLI would obey or follow. A run
 * has one. It is removed by `removeExport`, when the `stop` signal aborts, or else when the process exits.
 */
export function exportHead(sources: Sources, stop: AbortSignal): Promise<string> {
  const folder = made.get(sources) ?? create(sources, stop);
  made.set(sources, folder);
  return folder;
}

/** For the end of a run. Other runs may share its `stop` signal and its process. */
export function removeExport(sources: Sources): void {
  removers.get(sources)?.();
  made.delete(sources);
}

async function create(sources: Sources, stop: AbortSignal): Promise<string> {
  stop.throwIfAborted();
  const parent = sources.repo.git.env.TMPDIR || tmpdir();
  let remove = (): void => undefined;
  try {
    const folder = realpathSync(mkdtempSync(join(parent, 'review-swarm-head-')));
    remove = () => {
      process.off('exit', remove);
      stop.removeEventListener('abort', remove);
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    };
    removers.set(sources, remove);
    process.once('exit', remove);
    stop.addEventListener('abort', remove, { once: true });
    await fill(folder, sources, stop);
    return folder;
  } catch (error) {
    remove();
    if (codeOf(error) === undefined || stop.aborted) throw error;
    throw new UserError(
      `Cannot copy the head to ${parent}: ${messageOf(error)}. Set TMPDIR to a writable folder with room.`,
    );
  }
}

async function fill(folder: string, sources: Sources, stop: AbortSignal): Promise<void> {
  const { repo, change } = sources;
  const files = [...(await readTree(repo, change.head))].filter(
    ([path, { mode }]) => mode !== SYMLINK && mode !== SUBMODULE && staysInside(path) && !isAgentFile(path),
  );
  for (const paths of await batchBySize(repo, new Map(files), BATCH_BYTES)) {
    const texts = await sources.files(change.head, paths);
    // The writes are synchronous, so that none can come after the folder's removal.
    stop.throwIfAborted();
    for (const [path, lines] of texts) if (typeof lines !== 'string') write(join(folder, path), lines);
  }
}

/** Git checks the names in a tree only when it checks them out. */
function staysInside(path: string): boolean {
  return path.split(/[/\\]/).every((part) => !/^[. ]*$/.test(part));
}

function write(path: string, lines: readonly string[]): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, lines.map((line) => `${line}\n`).join(''), { flag: 'wx', mode: 0o400 });
  } catch (error) {
    if (!UNWRITABLE_NAME.test(codeOf(error) ?? '')) throw error;
  }
}
