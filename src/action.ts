import { setFlagsFromString } from 'node:v8';
import { runAction } from './commands/action/run-action.js';
import { interruptSignal } from './system/interrupt-signal.js';

// Left alone, V8 answers the garbage from git's output with 40 to 70 MB more heap, which buys no measurable time.
setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=30');

await runAction({ cwd: process.cwd(), env: process.env, signal: interruptSignal() });
