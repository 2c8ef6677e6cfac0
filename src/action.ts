import { setFlagsFromString } from 'node:v8';
import { runAction } from './commands/action/run-action.js';
import { interruptSignal } from './system/interrupt-signal.js';

// Streaming git's output would grow V8's space for new objects by 30 to 60 MB, which buys no measurable time.
setFlagsFromString('--semi-space-growth-factor=1');

await runAction({ cwd: process.cwd(), env: process.env, signal: interruptSignal() });
