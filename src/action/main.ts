import { interruptSignal } from '../system/index.js';
import { runAction } from './run-action.js';

await runAction({ cwd: process.cwd(), env: process.env, signal: interruptSignal() });
