import {
  type Change,
  type ChangedFile,
  type Repository,
  addedLines,
  basePath,
  isSourcePath,
  isTestPath,
  readTree,
  removedLines,
} from '../../../git/index.js';
import { hasProse } from '../../../languages/index.js';
import { folderOf, nameOf } from '../../../system/index.js';
import { isHandWritten } from '../../own-code.js';
import { type Turn, compareSettings, describeTurn, isList } from './compare-settings.js';
import { CONFIG } from './dials.js';
import { flagsOf } from './read-flags.js';
import { readSettings } from './read-settings.js';
import type { Setting } from './setting.js';
import type { Weakening } from './weakening.js';

export interface FileTurn extends Turn {
  file: ChangedFile;
}

/** Keys whose values are options for a compiler or a test runner. */
const HOLDS_FLAGS = /^(addopts|rust(doc)?flags|goflags|(compiler)?arg(ument)?s?|argline|)$/i;
const CHECKER =
  /\b(eslint|oxlint|biome|typescript|ruff|flake8|pylint|mypy|pyright|golangci|clippy|toolchain)\b.*\d\.\d/i;

/** How the settings of a config file differ. Null if it could not be parsed. */
export async function turnsOf(file: ChangedFile): Promise<FileTurn[] | null> {
  const read = async (path: string, lines: readonly string[]): Promise<Setting[] | null> => {
    const settings = await readSettings(path, lines);
    const flags = (settings ?? []).filter(
      ({ keys }) => HOLDS_FLAGS.test(keys.at(-1) ?? '') && !keys.includes('profile'),
    );
    const runs = flags.map(({ value, line }, i) => {
      // In a list, a flag's value is the next item.
      const next = flags[i + 1]?.value ?? '-';
      return value.includes(' ') || next.startsWith('-') ? flagsOf(value, line) : flagsOf(`${value} ${next}`, line);
    });
    // A pipeline's jobs come and go, and repeat its variables.
    if (!CONFIG.test(path))
      return settings && [...new Map(runs.flat().map((flag) => [`${flag.keys[1]} ${flag.value}`, flag])).values()];
    return settings && [...settings, ...runs.flat()];
  };
  const [before, after] = [await read(basePath(file), file.before), await read(file.path, file.after)];
  return before && after && compareSettings(nameOf(file.path), before, after).map((turn) => ({ ...turn, file }));
}

/** The turns that loosen a check, without those that only move a setting or leave out nothing that was checked. */
export async function loosenedSettings(
  turns: readonly FileTurn[],
  change: Change,
  repo: Repository,
): Promise<Weakening[]> {
  const found: Weakening[] = [];
  const tighter = turns.filter(({ direction }) => direction === 'tighter');
  for (const turn of turns.filter(({ direction }) => direction === 'looser')) {
    const { file, dial, setting, now, name } = turn;
    // A new project chooses its own checks, and one that goes takes them along.
    if (file.status === 'added' || file.status === 'deleted') continue;
    if (tighter.some((other) => isMove(turn, other)) || (!now && isInherited(turn, change))) continue;
    if ((dial === 'tests' || dial === 'paths') && !(await leavesOutCode(turn, change, repo))) continue;
    const isTraded =
      dial !== 'floor' &&
      dial !== 'tests' &&
      tighter.some((other) => other.file === file && other.now && (!turn.was || !now));
    found.push({
      kind:
        dial === 'floor' || dial === 'ceiling'
          ? 'threshold'
          : dial === 'tests' || dial === 'paths'
            ? 'exclusion'
            : 'strictness',
      file,
      line: setting.line,
      side: now ? 'head' : 'base',
      what: describeTurn(turn),
      topics: [name, isList(dial) ? setting.value : '', dial === 'floor' ? 'coverage threshold' : ''],
      isOneRule: dial === 'level' || dial === 'enabled' || dial === 'disabled',
      isMinor:
        (dial === 'level' || dial === 'disabled') &&
        !/^(all|typeCheckingMode)$/i.test(isList(dial) ? setting.value : name) &&
        isForSomeFiles(turn),
      isDoubtful:
        isTraded ||
        // One rule for some files is how a linter is told of an idiom.
        (dial === 'disabled' && setting.keys.some((key) => /per.?file.?ignores/i.test(key))) ||
        isInNewBlock(turn) ||
        fallsToPreset(turn) ||
        (dial !== 'tests' && isExplained(turn)) ||
        (!turn.was && dial !== 'tests' && upgradesChecker(change)),
    });
  }
  return found;
}

function isMove(turn: FileTurn, other: FileTurn): boolean {
  if (Boolean(turn.now) === Boolean(other.now) || (turn.was && turn.now)) return false;
  if (isList(turn.dial)) {
    // Ruff's `E` takes in `E501`, and `ALL` everything.
    const { value } = other.setting;
    return (
      other.dial === turn.dial &&
      (turn.setting.value === value ||
        (turn.dial === 'enabled' &&
          (value === 'ALL' || turn.setting.value.startsWith(value) || value.startsWith(`${turn.setting.value}-`))))
    );
  }
  const [own, others] = [turn, other].map(({ name }) => name.toLowerCase().replace(/.*\/|[-_]|cov/g, ''));
  if (turn.dial === 'floor' || turn.dial === 'ceiling')
    return other.dial === turn.dial && other.setting.value === turn.setting.value;
  return own === others || others === 'strict';
}

/** Whether a setting that goes may now come from elsewhere. */
function isInherited({ file, name, setting }: FileTurn, { files }: Change): boolean {
  if (addedLines(file).some(({ text }) => /\b(extends?|preset|workspace|parent)\b|\.\.\.\w|^import /.test(text)))
    return true;
  const isImplied =
    /^(strict.|noImplicit(Any|This)|alwaysStrict|useUnknown|disallow_(un|inc)|warn_|check_untyped|no_implicit)/.test(
      name,
    );
  if (isImplied && file.after.some((text) => /\bstrict"?\s*[:=]\s*true/i.test(text))) return true;
  // A flag may move from an action's arguments to a command.
  const uses = (lines: readonly string[]): number =>
    lines.filter((text) => text.replace(/(^|\s)#.*/, '').includes(name)).length;
  if (setting.keys[0] === 'flag' && uses(file.before) > 0 && uses(file.after) >= uses(file.before)) return true;
  const word = setting.keys[0] === 'flag' ? name : `${name}"`;
  return files.some(
    (other) =>
      other !== file &&
      !/\.(md|rst)$/.test(other.path) &&
      addedLines(other).some(({ text }) => text.includes(word) && text.includes(setting.value)),
  );
}

/** Whether a pattern, be it a glob, a regular expression or a test's id, names code that was there and stays. */
async function leavesOutCode(
  { dial, setting, file, name }: FileTurn,
  change: Change,
  repo: Repository,
): Promise<boolean> {
  if (/^(--?(skip|deselect|k)|test|exclude(Tags|dGroups|TestsMatching))$/.test(name)) return true;
  if (setting.value.startsWith('!')) return false;
  const pieces = setting.value
    .replace(/<rootDir>|\\|^\.\/|\{.*?\}|\.class$/g, (cut) => (cut === '\\' ? '' : '*'))
    .split(/\.?[*+?]+\/?|[$^]/)
    .filter(Boolean);
  const folder = setting.keys[0] === 'flag' ? '' : folderOf(file.path);
  const [before, after] = [await readTree(repo, change.base), await readTree(repo, change.head)];
  const isNamed = (path: string): boolean => pieces.length > 0 && pieces.every((piece) => `/${path}/`.includes(piece));
  return [...before.keys()].some(
    (path) =>
      path.startsWith(folder) &&
      isNamed(path) &&
      after.has(path) &&
      isSourcePath(path) &&
      isTestPath(path) === (dial === 'tests') &&
      isHandWritten({ path, after: [] }) &&
      !ASIDE.test(path),
  );
}

const ASIDE =
  /(^|\/)(examples?|scripts?|bench\w*|dist|build|playgrounds?|templates?[\w-]*|migrations)\/|\.(config|d)\.\w+$/;

/** Whether the change puts a comment on the setting's line, or above it among the lines that come with it. */
function isExplained({ file, now }: FileTurn): boolean {
  const comments = addedWith(file, now).map(
    (text, i, all) => (i === all.length - 1 ? /\s(#|\/\/|<!--) (.*)/ : /^\s*(#|\/\/|<!--)(.*)/).exec(text)?.[2],
  );
  return comments.some((comment) => comment !== undefined && hasProse(comment));
}

/** Whether a rule is switched off in a new block for some files, which may not have been checked at all. */
function isInNewBlock({ file, was, now, dial }: FileTurn): boolean {
  return dial === 'level' && !was && addedWith(file, now).some((text) => /^\W*files\W*:/.test(text));
}

/** A pattern of files that names a language, and no folder or kind of file. */
const EVERY_FILE = /["'](\*\*\/)?\*+(\.[\w{},?()]+)?["']/;

/** Whether a setting stands in a section for some modules, or in a block of rules that opens with its `files`. */
function isForSomeFiles({ file, now, setting }: FileTurn): boolean {
  if (!now) return false;
  if (/(^|\/)mypy(-|\/overrides\/)/.test(setting.keys.join('/'))) return true;
  const above = file.after.slice(0, now.line).join('\n');
  const block = above.slice(0, above.search(/\brules\W?\s*:(?![^]*\brules\W?\s*:)/) + 1);
  // A brace that closes in between ends another block.
  const [, files] = /\b(?:files|includes?)\W?\s*:\s*(\[[^\]]*\]|\S+)[^}]*$/.exec(block) ?? [];
  return files !== undefined && !EVERY_FILE.test(files);
}

/** A linter's rule that is no longer named may still be on, by a preset or an earlier block. */
function fallsToPreset({ dial, now, setting }: FileTurn): boolean {
  return dial === 'level' && !now && setting.keys.includes('rules');
}

/** The lines of the setting's hunk, down to its own. */
function addedWith({ hunks, after }: ChangedFile, setting: Setting | undefined): string[] {
  const line = setting?.line ?? 0;
  const hunk = hunks.find(({ newStart, newCount }) => newStart <= line && line < newStart + newCount);
  return hunk ? after.slice(hunk.newStart - 1, line) : [];
}

/** A new version brings new rules, and to switch one of them off loses nothing. */
function upgradesChecker({ files }: Change): boolean {
  return files.some((file) =>
    [addedLines(file), removedLines(file)].every((lines) => lines.some(({ text }) => CHECKER.test(text.slice(0, 200)))),
  );
}
