import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import MarkdownIt from 'markdown-it';
import { parse, stringify } from 'yaml';
import { fillRegions } from '../../scripts/generate/fill-regions.mjs';
import { readGateWorkflow } from '../../src/cli/init/gate-workflows.js';
import { projectRoot } from '../support/run-bundle.js';
import { editorErrors, pages, productErrors, read } from './support.js';

const tokensOf = (path) => new MarkdownIt({ html: true }).parse(read(path), {});

/** As GitHub makes them. */
function anchorsOf(path) {
  const slugs = tokensOf(path)
    .filter((_, i, all) => all[i - 1]?.type === 'heading_open')
    .map(({ children }) => children.map(({ content }) => content).join(''))
    .map((text) =>
      text
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-'),
    );
  return slugs.map((slug, i) => {
    const earlier = slugs.slice(0, i).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function linksOf(path) {
  const inHtml = (html) => [...html.matchAll(/\b(?:href|src|srcset)="([^"]+)"/g)].map(([, link]) => link);
  return tokensOf(path)
    .flatMap((token) => token.children ?? token)
    .flatMap((token) =>
      token.type.startsWith('html') ? inHtml(token.content) : (token.attrGet('href') ?? token.attrGet('src') ?? []),
    )
    .filter((link) => !/^[a-z]+:/.test(link));
}

function resolves(page, link) {
  const [file, anchor] = decodeURI(link).split('#');
  const target = file ? join(dirname(page), file) : page;
  if (target.startsWith('..') || !existsSync(join(projectRoot, target))) return false;
  return !anchor || !target.endsWith('.md') || anchorsOf(target).includes(anchor);
}

test('every relative link and anchor resolves', () => {
  const links = pages.flatMap((page) => linksOf(page).map((link) => [page, link]));
  expect(links).toContainEqual(['docs/probes.md', 'cli.md#review-swarm-replay']);
  expect(links.filter(([page, link]) => !resolves(page, link))).toEqual([]);
  expect([resolves('docs/cli.md', 'nowhere.md'), resolves('docs/cli.md', 'config.md#nowhere')]).toEqual([false, false]);
});

/** Steps by themselves get the agents, steps, variables and actions that they name. */
function aroundSteps(steps, text) {
  const named = (...keys) => [...new Set(steps.flatMap((step) => keys.flatMap((key) => step[key] ?? [])))];
  const before = named('dependsOn').filter((name) => !named('name').includes(name));
  const build = { type: 'docker.build', image_tag_allowlist: 'a', allowed_base_images: 'a' };
  return {
    vars: Object.fromEntries([...text.matchAll(/\{\{(\w+)\}\}/g)].map(([, name]) => [name, 'a'])),
    policy: { actions: named('needs', 'action').map((type) => (type === build.type ? build : type)) },
    agents: named('agent', 'proposer', 'critic').map((name) => ({ name })),
    workflows: { name: 'w', steps: [...before.map((name) => ({ name, type: 'verify' })), ...steps] },
  };
}

/** An example as the kind and the text of a whole file. GitHub's and pre-commit's YAML is not ours to load. */
function wholeFile(page, text) {
  const data = parse(text);
  const isSteps = Array.isArray(data);
  if (['jobs', 'on', 'uses', 'run', 'permissions', 'repos'].some((key) => key in (isSteps ? data[0] : data)))
    return null;
  if (isSteps) return ['workflow', stringify(aroundSteps(data, text))];
  if ('workflows' in data) return ['workflow', text];
  if (!page.includes('drive/')) return ['config', text];
  return ['workflow', `${text}workflows: { name: w, steps: { name: s, type: verify } }`];
}

const fences = pages.flatMap((page) =>
  tokensOf(page)
    .filter(({ type, info }) => type === 'fence' && /^ya?ml\b/.test(info))
    .map(({ map, content }) => ({ at: `${page}:${map[0] + 1}`, content, file: wholeFile(page, content) })),
);
const examples = fences.filter(({ file }) => file).map(({ at, file }) => [at, file]);
const gitHubWorkflows = fences.filter(({ content }) => /^jobs:/m.test(content)).map(({ at, content }) => [at, content]);

test.each(gitHubWorkflows)("the GitHub workflow at %s can post, and uses the Action's inputs", (_, text) => {
  expect(readGateWorkflow('gate.yml', text)).toMatchObject({ lacks: [], filtered: false });
  const given = Object.values<any>(parse(text).jobs)
    .flatMap(({ steps }) => steps.filter(({ uses }) => uses?.includes('review-swarm')))
    .flatMap((step) => Object.keys(step.with ?? {}));
  expect(Object.keys(parse(read('action.yml')).inputs)).toEqual(expect.arrayContaining(given));
});

test.each(examples)('the example at %s loads, and fits its schema', (_, [name, text]) => {
  expect([...productErrors(name, text), ...editorErrors(name, text)]).toEqual([]);
});

test('a generated region is rewritten, and a table or a region without the other is refused', () => {
  const page = (body) => [['a.md', `Before\n<!-- generated: keys -->\n${body}\n<!-- /generated -->\nAfter\n`]];
  expect(fillRegions(page('old'), { keys: "`$'`" })).toEqual(page("\n`$'`\n"));
  expect(() => fillRegions(page('old'), {})).toThrow('no table "keys"');
  expect(() => fillRegions(page('old'), { keys: '', flags: '' })).toThrow('No page shows the table "flags"');
  expect(() => fillRegions([['a.md', '<!-- generated: keys -->\n']], { keys: '' })).toThrow('never closed');
});
