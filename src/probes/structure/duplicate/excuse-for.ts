import type { Copy } from './copy-finder.js';

/** Code that stood in this many places already is how the project does things. */
const IDIOM = 3;
const WORKFLOW = /^\.(github|gitea|forgejo)\/workflows\//;
/** A YAML key that holds no command. */
const SETTING = /^-?(?!run:[^|>])[\w-]+:/;
const FEW_COMMANDS = 5;
const SIGNATURE = /^(pub(\(\w+\))?|public|export|const|async)*(fn|def|func|function|get|set).*[{:]$|^public.*\)\{$/;

/** Why a copy is only worth a note, or null. */
export function excuseFor({ here, length, existing }: Copy, size: number): string | null {
  if (existing >= IDIOM)
    return `It stood in at least ${existing} places already, so sharing it is a change of its own.`;
  if (length >= size * 2) return null;
  const lines = here.file.lines.slice(here.start, here.start + length);
  const keys = lines.filter(({ isLogic }) => isLogic).map(({ key }) => key);
  if (WORKFLOW.test(here.file.path) && keys.filter((key) => !SETTING.test(key)).length < FEW_COMMANDS) {
    return 'It is mostly set-up, which every job has to repeat.';
  }
  const bodies = keys.filter((key) => !SIGNATURE.test(key));
  const isAccessors = keys.length - bodies.length >= 3 && bodies.filter((key) => /[(+*?<>]/.test(key)).length <= 1;
  return isAccessors ? 'These are accessors, which have little to go wrong.' : null;
}
