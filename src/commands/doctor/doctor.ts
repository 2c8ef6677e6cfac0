import { loadSettings } from '../../config/load-settings.js';
import { findClone } from '../../git/find-clone.js';
import { openRepository } from '../../git/open-repository.js';
import { renderJson } from '../../report/render-json.js';
import { terminalStyle } from '../../report/terminal-style.js';
import { hanging } from '../../report/terminal/wrap.js';
import { UserError } from '../../system/errors.js';
import { createRedactor } from '../../system/redact.js';
import type { Invocation } from '../invocation.js';
import { CHECKS, type Check, type Patient } from './checks.js';

interface Diagnosis {
  name: string;
  status: 'ok' | 'warning' | 'problem';
  detail: string;
}

const GLYPHS = { ok: '✓', warning: '!', problem: '✗' };

/** `review-swarm doctor`. It exits with 1 if a review cannot run. */
export async function doctor({ format }: { format: 'text' | 'json' }, invocation: Invocation): Promise<number> {
  const { env, stdout } = invocation;
  const patient = examine(invocation);
  const checks = await Promise.all(CHECKS.map((check) => diagnose(check, patient)));
  const { width } = terminalStyle(stdout, env);
  const lines = checks.flatMap(({ name, status, detail }) =>
    hanging(`${GLYPHS[status]} ${name.padEnd(12)}`, detail, width),
  );
  stdout.write(format === 'json' ? renderJson({ version: 1, checks }) : `${lines.join('\n')}\n`);
  return Number(checks.some(({ status }) => status === 'problem'));
}

async function diagnose(check: Check, patient: Patient): Promise<Diagnosis> {
  const { name, essential } = check;
  try {
    return { name, status: 'ok', detail: await check.run(patient) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return {
      name,
      status: essential ? 'problem' : 'warning',
      detail: await createRedactor(patient.env).text(error.message),
    };
  }
}

/** The config is that of `HEAD`, so that one can be checked before it is merged. */
function examine({ cwd, env, signal }: Invocation): Patient {
  const clone: Patient['clone'] = async () => {
    const found = await findClone(cwd, env, signal);
    if (found === null) throw new UserError(`${cwd} is not in a git repository. Run this inside one, or use -C DIR.`);
    return found;
  };
  const read: Patient['settings'] = async () => {
    const found = await clone();
    const head = await found.git.commit('HEAD');
    if (head === null) throw new UserError('This branch has no commit yet. Commit first.');
    return loadSettings({ repo: await openRepository({ clone: found, env, signal }), baseTip: head, head });
  };
  let settings: ReturnType<typeof read> | undefined;
  return { cwd, env, signal, clone, settings: () => (settings ??= read()) };
}
