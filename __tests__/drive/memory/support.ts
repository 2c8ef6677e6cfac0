import { callCli } from '../../support/in-process.js';
import { driveProject } from '../../support/drive.js';

export const REF = 'refs/review-swarm/memory';
export const CLAIM = { name: 'claim', type: 'claim', key: '{{task}}' };

/** A project whose steps run one after another, with a bare remote. Each `machine()` is a fresh clone of that. */
export function sharedProject(steps, file: any = {}) {
  const chained = steps.map((step, i) => ({ ...step, dependsOn: i > 0 ? [steps[i - 1].name] : [] }));
  const project = driveProject(chained, { vars: { task: 'Fix the cart' }, ...file });
  const remote = project.repo.clone('--bare');
  function machine() {
    const clone = remote.clone();
    const text = (args, env = {}) => callCli(['drive', ...args], { cwd: clone.dir, env });
    const drive = async (args, env = {}) => {
      const result = await text([...args, '--format', 'json'], env);
      return { ...result, report: result.stdout ? JSON.parse(result.stdout) : null };
    };
    const run = (id, more: string[] = [], env = {}) => drive(['run', 'drive.yaml', '--id', id, ...more], env);
    return { clone, text, drive, run };
  }
  return {
    ...project,
    remote,
    machine,
    refs: () => remote.git('for-each-ref', '--format=%(refname)', 'refs/review-swarm'),
    stored: () => JSON.parse(remote.git('show', `${REF}:memory.json`)),
    /** Puts this text, or this value as JSON, in place of the remote's memory. */
    store(content) {
      const writer = remote.clone();
      writer.commit('Edit', { 'memory.json': typeof content === 'string' ? content : JSON.stringify(content) });
      writer.git('push', '--quiet', '--force', 'origin', `HEAD:${REF}`);
    },
  };
}
