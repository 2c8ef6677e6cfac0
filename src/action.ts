import { runAction } from './commands/action/run-action.js';
import { interruptSignal } from './system/interrupt-signal.js';

await runAction({ cwd: process.cwd(), env: process.env, signal: interruptSignal() });
