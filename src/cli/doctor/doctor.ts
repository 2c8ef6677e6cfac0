import { hanging, renderJson } from '../../report/index.js';
import { UserError, createRedactor } from '../../system/index.js';
import type { Invocation } from '../command-line.js';
import { terminalStyle } from '../progress/terminal-style.js';
import { CHECKS, type Check } from './checks.js';
import { Caveat, type Setup, readSetup } from './setup.js';

interface CheckResult {
  name: string;
  status: 'ok' | 'warning' | 'problem';
  detail: string;
}

const GLYPHS = { ok: '✓', warning: '!', problem: '✗' };

/** `review-swarm doctor`. It exits with 1 if a review cannot run. */
export async function doctor({ format }: { format: 'text' | 'json' }, invocation: Invocation): Promise<number> {
  const { env, stdout } = invocation;
  const setup = readSetup(invocation);
  const checks = await Promise.all(CHECKS.map((check) => runCheck(check, setup)));
  const { width } = terminalStyle(stdout, env);
  const lines = checks.flatMap(({ name, status, detail }) =>
    detail
      .split('\n')
      .flatMap((line, i) => hanging((i === 0 ? `${GLYPHS[status]} ${name}` : '').padEnd(14), line.trim(), width)),
  );
  const ill = checks.some(({ status }) => status === 'problem');
  const closing = ill ? 'A review cannot run until each ✗ is mended.' : 'A review can run.';
  stdout.write(format === 'json' ? renderJson({ version: 1, checks }) : `${lines.join('\n')}\n\n${closing}\n`);
  return Number(ill);
}

async function runCheck(check: Check, setup: Setup): Promise<CheckResult> {
  const { name, essential, onlyFor } = check;
  try {
    return { name, status: 'ok', detail: await check.run(setup) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return {
      name,
      status: essential && !(error instanceof Caveat) ? 'problem' : 'warning',
      detail: await createRedactor(setup.env).text(onlyFor ? `${onlyFor} ${error.message}` : error.message),
    };
  }
}
