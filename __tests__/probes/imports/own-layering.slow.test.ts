import { readFileSync, readdirSync } from 'node:fs';
import { beforeAll, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { compileBoundary, findCrossings } from '../../../src/probes/structure/boundary.js';
import { cyclicGroups, loadedBy } from '../../../src/probes/structure/import-cycle.js';
import { matchGlobs } from '../../../src/system/match-globs.js';
import { edgesIn } from '../../languages/imports/edges-in.js';

const root = new URL('../../../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');
const paths = readdirSync(new URL('src', root), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => `src/${path.replaceAll('\\', '/')}`);
const boundaries = parse(read('.review-swarm/config.yaml')).boundaries.map((each) => ({
  ...each,
  from: [each.from].flat(),
}));
const edges = [];

beforeAll(async () => {
  const files = Object.fromEntries(paths.map((path) => [path, read(path)]));
  for (const path of paths) edges.push(...(await edgesIn(files, path)));
}, 120_000);

test('every file of src/ is in a declared layer', () => {
  const isLayered = matchGlobs(boundaries.flatMap(({ from }) => from));
  expect(paths.filter((path) => !isLayered(path))).toEqual([]);
});

test('each layer is denied exactly the layers above it', () => {
  const samples = boundaries.map(({ from: [first] }) => (first.endsWith('.ts') ? first : `${first}/x/y.ts`));
  boundaries
    .slice(1)
    .forEach(({ deny }, i) => expect(samples.filter(matchGlobs(deny))).toEqual(samples.slice(0, i + 1)));
});

test('every import in src/ resolves and obeys the boundaries', () => {
  const show = ({ from, specifier }) => `${from} imports ${specifier}`;
  const own = edges.filter(({ relative, specifier }) => relative && specifier.endsWith('.js'));
  expect(own.length).toBeGreaterThan(paths.length);
  expect(own.filter(({ to }) => to.files.length === 0).map(show)).toEqual([]);
  expect(
    boundaries.flatMap((each) => findCrossings(compileBoundary(each, paths), edges)).map(({ edge }) => show(edge)),
  ).toEqual([]);
});

test('src/ has no import cycle', () => {
  const links = new Map(paths.map((path) => [path, edges.filter(({ from }) => from === path).flatMap(loadedBy)]));
  expect([...cyclicGroups(links)].filter(([file, group]) => file !== group)).toEqual([]);
});
