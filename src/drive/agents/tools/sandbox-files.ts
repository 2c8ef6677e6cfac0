import { relative, resolve } from 'node:path';
import { resolveInside } from '../../../sandbox/paths.js';
import { type AgentAttempt, execInStep } from '../agent-run.js';

const MOST_BYTES = 2 * 1024 * 1024;
const ABSENT = 44;
// As base64, so that a file which is not UTF-8 keeps its bytes.
const READ = `set -o pipefail
[ -e "$1" ] || exit ${ABSENT}
[ -f "$1" ] || { echo "$1 is not a file." >&2; exit 1; }
head -c ${MOST_BYTES + 1} < "$1" | base64`;
const WRITE = 'mkdir -p "${1%/*}" && base64 --decode > "$1"';

/** Null if there is no such file. The runner never opens it itself: a link could point anywhere on the host. */
export async function readInSandbox(run: AgentAttempt, path: string): Promise<Buffer | null> {
  const { code, stdout, stderr } = await execInStep(run, ['bash', '-c', READ, 'read', path]);
  if (code === ABSENT) return null;
  if (code !== 0) throw new Error(stderr.trim() || `${path} could not be read.`);
  const bytes = Buffer.from(stdout, 'base64');
  if (bytes.length > MOST_BYTES) throw new Error(`${path} is over ${MOST_BYTES / 1024 / 1024} MB. Use grep or run.`);
  return bytes;
}

/** Writes in place, so that the file keeps its mode. */
export async function writeInSandbox(run: AgentAttempt, path: string, bytes: Buffer): Promise<void> {
  const { workspace } = run.shell;
  const target = await resolveInside(workspace, relative(workspace, resolve(workspace, run.cwd, path)));
  const input = bytes.toString('base64');
  const { code, stderr } = await execInStep(run, ['bash', '-c', WRITE, 'write', target], { input });
  if (code !== 0) throw new Error(stderr.trim() || `${path} could not be written.`);
}
