import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tempDir } from '../../support/temp-dir.js';

/** The program of every agent in the fixtures. It saves its prompt, and runs the next line of its script. */
export const AGENT = `#!/bin/sh
me="$SCRIPTS/$REVIEW_SWARM_AGENT"
cat >> "$me.prompts"
echo >> "$me.turns"
eval "$(sed -n "$(grep -c '' "$me.turns")p" "$me.script")"
`;

export const say = (json) => `echo '${JSON.stringify(json)}'`;
export const HANG = 'touch "$SCRIPTS/hanging"; sleep 60';

/** `scripts` has a line of shell for each turn of each agent. */
export function scriptAgents(scripts = {}) {
  const dir = tempDir();
  for (const [name, lines] of Object.entries<any>(scripts))
    writeFileSync(join(dir, `${name}.script`), lines.join('\n'));
  return {
    env: { SCRIPTS: dir },
    promptsOf: (name) =>
      existsSync(join(dir, `${name}.prompts`)) ? readFileSync(join(dir, `${name}.prompts`), 'utf8') : '',
    /** Presses Ctrl-C on a running command once it has reached `HANG`. */
    async interrupt(running) {
      const { child } = running;
      while (!existsSync(join(dir, 'hanging')) && (child.exitCode ?? child.signalCode) === null) await sleep(20);
      child.kill('SIGINT');
      return running;
    },
  };
}
