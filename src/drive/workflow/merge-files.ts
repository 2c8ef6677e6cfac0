// Lays a workflow file over the one that it extends. Every value keeps its own place, for the problems found later.
import { flag, text } from '../../config/parsing.js';
import { clip, unknownName } from '../../system/index.js';
import { type Keys, defaulted, optional } from '../schema/keys.js';
import { type YamlNode, isMapping } from '../schema/yaml-node.js';
import { FLOW_KEYS } from './read-flow.js';
import { DEFAULT_TYPE } from './read-steps.js';

export const EXTENDS = optional(
  "The workflow file that this one changes: `shipped:NAME`, or a path beside this file, else from the repository's root",
  text('one file, as shipped:NAME or a path'),
);

/** What an item of a list may say, in a file that extends another. */
export const CHANGE_KEYS = {
  remove: defaulted('Takes the inherited one of this name out', flag, false),
  before: optional('Puts it just before the one of this name', text('a name')),
  after: optional('Puts it just after the one of this name', text('a name')),
} satisfies Keys;

/** How the items of one kind of list are merged. */
interface ListKind {
  name: string;
  /** Whether it takes `before` and `after`. */
  isOrdered: boolean;
  /** The inherited keys that cannot stand beside what `own` says. */
  displaced(own: YamlNode, inherited: YamlNode): string[];
}

/** For each key, the inherited keys that it takes the place of. */
function rivals(table: Record<string, string[]>): ListKind['displaced'] {
  const isGiven = (own: YamlNode, key: string): boolean =>
    key === 'usual' ? flag.safeParse(own.get(key).value).data === true : own.get(key).present;
  return (own) => Object.entries(table).flatMap(([key, others]) => (isGiven(own, key) ? others : []));
}

const WORK = {
  command: ['action', 'params', 'usual'],
  action: ['command', 'params', 'usual'],
  usual: ['command', 'action', 'params', 'inputs', 'produces', 'exports'],
};
const STEP_WORK = { ...WORK, command: [...WORK.command, 'commandFrom'], commandFrom: ['command'] };
/** What a step keeps when it gets another type. */
const PLACE = ['dependsOn', 'onFailure', ...Object.keys(FLOW_KEYS)];

const PREPARATIONS: ListKind = { name: 'preparation', isOrdered: true, displaced: rivals(WORK) };
const AGENTS: ListKind = { name: 'agent', isOrdered: false, displaced: rivals({ model: ['cli'], cli: ['model'] }) };
const WORKFLOWS: ListKind = { name: 'workflow', isOrdered: false, displaced: () => [] };
const STEPS: ListKind = {
  name: 'step',
  isOrdered: true,
  displaced(own, inherited) {
    const isRetyped =
      own.get('type').present && wordAt(own.get('type')) !== (wordAt(inherited.get('type')) || DEFAULT_TYPE);
    return isRetyped ? inherited.keys.filter((key) => !PLACE.includes(key)) : rivals(STEP_WORK)(own, inherited);
  },
};

const LISTS = new Map([
  ['prepare', PREPARATIONS],
  ['agents', AGENTS],
  ['workflows', WORKFLOWS],
]);

/** Each of `files` is a mapping, and extends the next. Null if the last one names a file that is not among them. */
export function mergeFiles(
  files: readonly { file: string; at: YamlNode }[],
): { at: YamlNode; notices: string[] } | null {
  const [first, ...later] = [...files].reverse();
  if (!first) return null;
  const unread = first.at.get('extends');
  if (unread.present) {
    if (EXTENDS.read(unread) !== undefined) unread.report('The file that this names was not read. Start a new run.');
    return null;
  }
  const notices: string[] = [];
  const at = later.reduce((inherited, { file, at: own }) => {
    notices.push(...lostKeys(inherited, own).map((notice) => `${file}: ${notice}`));
    const entries = own.entries.map(([key, value]) => {
      const kind = LISTS.get(key);
      return [key, kind ? mergeList(kind, inherited.get(key), value) : value] as const;
    });
    return own.withEntries([...inherited.entries, ...entries]);
  }, first.at);
  return { at, notices };
}

/** `sandbox: { isolation: none }` would otherwise give up the inherited `workspace: per-step` in silence. */
function lostKeys(inherited: YamlNode, own: YamlNode): string[] {
  return own.entries.flatMap(([key, value]) => {
    const lost = LISTS.has(key) ? [] : inherited.get(key).keys.filter((each) => !value.keys.includes(each));
    if (lost.length === 0 || !isMapping(value.value)) return [];
    return `\`${key}\` replaces the inherited one whole, which also set ${lost.join(' and ')}. Repeat what you want to keep.`;
  });
}

function wordAt({ value }: YamlNode): string {
  return typeof value === 'string' ? value.trim() : '';
}

function nameOf(item: YamlNode): string {
  return wordAt(item.get('name'));
}

function mergeList(kind: ListKind, inherited: YamlNode, own: YamlNode): YamlNode {
  let items = inherited.items();
  const seen = new Set<string>();
  /** Items that follow the same one keep the order in which they are written. */
  const lastAfter = new Map<string, string>();
  for (const change of own.items()) {
    const name = nameOf(change);
    // The reader of the list reports an item with no name, and a name that is there twice.
    const old = name === '' || seen.has(name) ? undefined : items.find((item) => nameOf(item) === name);
    seen.add(name);
    if (CHANGE_KEYS.remove.read(change.get('remove'))) {
      if (old) items = without(items, old);
      else change.get('name').report(unknownAmongItems(kind, name, items));
      continue;
    }
    if (kind === WORKFLOWS && !old && name !== '') reportMisnamed(change, inherited.items());
    const item = isMapping(change.value) ? mergeItem(kind, old, change) : change;
    const place = kind.isOrdered
      ? readPlace(
          kind,
          change,
          items.filter((each) => each !== old),
        )
      : null;
    if (place === null) {
      items = old ? items.map((each) => (each === old ? item : each)) : [...items, item];
      continue;
    }
    const last = place.side === 'after' ? lastAfter.get(place.anchor) : undefined;
    const anchor = last !== undefined && items.some((each) => nameOf(each) === last) ? last : place.anchor;
    if (place.side === 'after') lastAfter.set(place.anchor, name);
    const moved = kind === STEPS ? waitingFor(item, change.get('dependsOn').items()) : item;
    items = insert(kind, old ? without(items, old) : items, moved, { ...place, anchor });
  }
  // The first workflow is the one that runs, and that should be one that this file speaks of.
  const isOwn = (item: YamlNode): number => Number(kind === WORKFLOWS && seen.has(nameOf(item)));
  return own.withItems([...items].sort((a, b) => isOwn(b) - isOwn(a)));
}

/** A step with neither a type nor an agent can only be meant to change an inherited one. */
function reportMisnamed(workflow: YamlNode, inherited: readonly YamlNode[]): void {
  const steps = workflow.get('steps').items();
  const changes = steps.filter((step) => !step.get('type').present && !step.get('agent').present).map(nameOf);
  const meant = inherited.find((each) =>
    each
      .get('steps')
      .items()
      .some((step) => changes.includes(nameOf(step))),
  );
  if (!meant || nameOf(meant) === nameOf(workflow)) return;
  workflow
    .get('name')
    .report(
      `No inherited workflow has this name, so it inherits no step. To change those of "${nameOf(meant)}", use that name.`,
    );
}

function mergeItem(kind: ListKind, old: YamlNode | undefined, change: YamlNode): YamlNode {
  const displaced = old ? kind.displaced(change, old) : [];
  const instructions = kind.isOrdered ? Object.keys(CHANGE_KEYS) : ['remove'];
  const entries = new Map([
    ...(old?.entries.filter(([key]) => !displaced.includes(key)) ?? []),
    ...change.entries.filter(([key]) => !instructions.includes(key)),
  ]);
  if (kind === WORKFLOWS) {
    const steps = change.get('steps');
    entries.set('steps', mergeList(STEPS, old?.get('steps') ?? steps.withItems([]), steps));
  }
  return change.withEntries(entries);
}

interface Place {
  side: 'before' | 'after';
  anchor: string;
}

function readPlace(kind: ListKind, change: YamlNode, others: readonly YamlNode[]): Place | null {
  const [side, second] = (['before', 'after'] as const).filter((key) => change.get(key).present);
  if (second) change.get(second).report('There is a "before" too. Keep one.');
  const anchor = side && CHANGE_KEYS[side].read(change.get(side));
  if (!side || anchor === undefined) return null;
  if (others.some((item) => nameOf(item) === anchor)) return { side, anchor };
  change.get(side).report(unknownAmongItems(kind, anchor, others));
  return null;
}

function unknownAmongItems(kind: ListKind, name: string, items: readonly YamlNode[]): string {
  if (items.length > 0) return unknownName(kind.name, clip(name, 60), items.map(nameOf));
  return `There is no ${kind.name} "${clip(name, 60)}" to change: none is inherited here. Check the names above it.`;
}

/** A step that is put between two waits for the earlier one, and the later one waits for it. */
function insert(kind: ListKind, items: readonly YamlNode[], item: YamlNode, { side, anchor }: Place): YamlNode[] {
  return items.flatMap((each) => {
    const isAnchor = nameOf(each) === anchor;
    if (kind !== STEPS) return !isAnchor ? each : side === 'before' ? [item, each] : [each, item];
    const own = item.get('dependsOn').items();
    if (side === 'after')
      return isAnchor
        ? [each, waitingFor(item, [each.get('name'), ...own])]
        : redirect(each, anchor, [item.get('name')]);
    if (!isAnchor) return each;
    return [waitingFor(item, [...each.get('dependsOn').items(), ...own]), waitingFor(each, [item.get('name')])];
  });
}

/** What waited for a step that is taken out waits for what that step waited for. */
function without(items: readonly YamlNode[], gone: YamlNode): YamlNode[] {
  return items
    .filter((each) => each !== gone)
    .map((each) => redirect(each, nameOf(gone), gone.get('dependsOn').items()));
}

function redirect(step: YamlNode, from: string, to: readonly YamlNode[]): YamlNode {
  const names = step.get('dependsOn').items();
  if (!names.some((name) => wordAt(name) === from)) return step;
  return waitingFor(
    step,
    names.flatMap((name) => (wordAt(name) === from ? to : name)),
  );
}

function waitingFor(step: YamlNode, names: readonly YamlNode[]): YamlNode {
  const distinct = [...new Map(names.map((name) => [wordAt(name), name])).values()];
  return step.withEntries([...step.entries, ['dependsOn', step.get('dependsOn').withItems(distinct)]]);
}
