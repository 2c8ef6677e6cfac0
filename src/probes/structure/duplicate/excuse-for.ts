import type { Copy } from './copy-finder.js';
import type { NewBlock } from './new-blocks.js';

/** Code that stood in this many places already is how the project does things. */
const IDIOM = 3;
const WORKFLOW = /^\.(github|gitea|forgejo)\/workflows\//;
/** A YAML key that holds no command, or a command that only prepares a folder. */
const SETTING = /^-?(?!run:[^|>])[\w-]+:|^(cd|pushd|popd|mkdir)[^&;|]*$/;
const FEW_COMMANDS = 5;
const SIGNATURE = /^(pub(\(\w+\))?|public|export|const|async)*(fn|def|func|function|get|set).*[{:]$|^public.*\)\{$/;
const ON_PURPOSE =
  /\bis a (duplicate|copy) of the\b|\b(deliberate|intentional)(ly)? (cop|duplic)|\b(copied|duplicated) (on purpose|deliberately|intentionally)|\bke(ep|pt)\b.{0,30}\bin sync\b/i;

/** Why a copy is only worth a note, or null. */
export function excuseFor({ here, length, existing }: Copy, size: number): string | null {
  if (existing >= IDIOM)
    return `It stood in at least ${existing} places already, so sharing it is a change of its own.`;
  if (commentsOf(here, length).some((text) => ON_PURPOSE.test(text)))
    return 'A comment says that the copy is deliberate.';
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

/** The lines without code that lie in a block, or right above it. */
function commentsOf({ file, start }: NewBlock, length: number): string[] {
  const code = new Set(file.lines.slice(start, start + length).map(({ number }) => number));
  const [from, to] = [file.lines[start - 1]?.number ?? 0, file.lines[start + length - 1]?.number];
  return (file.text ?? []).slice(from, to).filter((_, i) => !code.has(from + i + 1));
}
