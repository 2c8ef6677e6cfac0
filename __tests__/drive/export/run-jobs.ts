import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { bundleDir, run } from '../../support/run-bundle.js';
import { tempDir } from '../../support/temp-dir.js';

/** Plays the part of GitHub for an exported workflow: each job has a fresh clone, and only its own artifacts. */
export function actionsOf(repo, inputs = {}) {
  const { jobs } = parse(readFileSync(join(repo.dir, '.github/workflows/tick.yml'), 'utf8'));
  const artifacts = tempDir();

  async function job(id, env = {}) {
    const [clone, temp] = [repo.clone(), tempDir()];
    const values = {
      'runner.temp': temp,
      ...Object.fromEntries(Object.entries(inputs).map(([k, v]) => [`inputs.${k}`, v])),
    };
    const fill = (text) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => values[name] ?? '');
    let result;
    for (const step of jobs[id].steps) {
      const [stored, path] = [join(artifacts, step.with?.name ?? ''), fill(step.with?.path ?? '')];
      if (step.uses?.includes('download-artifact')) cpSync(stored, path, { recursive: true });
      if (step.uses?.includes('upload-artifact') && existsSync(path)) cpSync(path, stored, { recursive: true });
      if (!step.run?.startsWith('$REVIEW_SWARM ')) continue;
      const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, text]) => [name, fill(text)]));
      const runner = { RUNNER_TEMP: temp, GITHUB_RUN_ID: '7', REVIEW_SWARM: `node ${join(bundleDir(), 'cli.js')}` };
      result = await run('bash', ['-ec', step.run], { cwd: clone.dir, env: { ...runner, ...own, ...env } });
    }
    return result;
  }

  async function all() {
    for (const id of Object.keys(jobs)) {
      const { code, stdout, stderr } = await job(id);
      if (code !== 0) throw new Error(`${id} exited with ${code}:\n${stdout}${stderr}`);
    }
  }

  const fileOf = (id, name) => join(artifacts, `drive-${id}`, name);
  return { job, all, fileOf, record: (id) => JSON.parse(readFileSync(fileOf(id, 'job.json'), 'utf8')) };
}
