import { createRepo, linesOf } from '../../support/repo.js';
import { DISMISSED, FIXED, KEPT, NEW, REFUTED } from '../scenarios/scripted-review.js';

const lines = (...each) => `${each.join('\n')}\n`;
const pay = (...findings) => ({
  'pay.js': lines('charge(card);', ...findings.flatMap(({ quote }) => [quote, 'wait();'])),
});
const timer = (ms) => `${linesOf(20, 'above')}wait(${ms});\n${linesOf(20, 'below')}`;
const logic = (name) =>
  lines(
    `export function ${name}(order) {`,
    ...Array.from({ length: 12 }, (_, i) => `  order.total${i} = computeShare(order.items[${i}], order.rate + ${i});`),
    '}',
  );
const CACHE = lines(
  'const priceCache = new Map();',
  'export function cachedPrice(item) {',
  '  if (!priceCache.has(item.sku)) priceCache.set(item.sku, lookUpPrice(item));',
  '  return priceCache.get(item.sku);',
  '}',
);
const stock = (check) => lines('export function reserve(item, count) {', check, '  return take(item, count);', '}');
const CARELESS = stock('  assumeAvailable(item.warehouse, count);');
const CAREFUL = stock('  if (countAvailable(item.warehouse) < count) throw new OutOfStock(item);');
const route = (depth) =>
  lines(
    'export function route(order) {',
    ...Array.from({ length: depth }, (_, i) => `if (order.flag${i}) { mark(${i});`),
    'send(order);',
    '}'.repeat(depth + 1),
  );

/**
 * The repository that is reviewed. `main` has the sample config and lens. The branches `push-1` to `push-3` are the pushes
 * to a pull request, and `every-rule` makes each probe fire.
 */
export function createShop(fixtures) {
  const repo = createRepo({
    '.review-swarm/config.yaml': fixtures.text('samples/config.yaml'),
    '.review-swarm/lenses/migrations.md': fixtures.text('samples/lens.md'),
    'README.md': lines('# Shop', '', 'Deploy with `scripts/deploy.sh`.'),
    'docs/rfc-1.md': lines('An order is sent once.', 'The bank checks each refund.'),
    'scripts/deploy.sh': { executable: lines('#!/bin/sh', 'echo deploying') },
    'scripts/backup.sh': { executable: lines('#!/bin/sh', 'echo saving') },
    'api/schema.yaml': lines('paths: [orders]'),
    'api/client.js': lines("export const paths = ['orders'];"),
    'kernel/boot.js': lines('export const boot = () => 1;'),
    'sdk/client.js': lines('export const client = () => 2;'),
    'src/cart.js': lines("import { tax } from './tax.js';", 'export const cart = () => tax();'),
    'src/tax.js': lines('export const tax = () => 3;'),
    'src/mail.js': lines("import { smtp } from './smtp.js';", 'export const mail = () => smtp();'),
    'src/smtp.js': lines('export const smtp = () => 4;'),
    'src/invoice.js': logic('invoice'),
    'src/route.js': route(1),
    'src/stock.js': CARELESS,
    'src/price.js': lines('export const lookUpPrice = (item) => item.price;'),
    'src/timer.js': timer(0),
    'test/cart.test.js': lines("test('adds', () => {", '  expect(cart()).toBe(3);', '});'),
  });
  for (let i = 1; i <= 6; i++) {
    repo.commit(`Add field ${i}`, { 'src/encode.js': linesOf(i, 'encode'), 'src/decode.js': linesOf(i, 'decode') });
  }
  for (const [i, subject] of ['Fix a hang', 'Fix a second hang', 'Fix a timeout'].entries()) {
    repo.commit(subject, { 'src/timer.js': timer(i + 1) });
  }
  repo.commit('Fix overselling', { 'src/stock.js': CAREFUL });
  const price = repo.git('show', 'HEAD:src/price.js');
  const cached = repo.commit('Cache prices', { 'src/price.js': `${price}\n${CACHE}` });
  repo.commit(`Revert "Cache prices"\n\nThis reverts commit ${cached}.\n\nCustomers were charged stale prices.`, {
    'src/price.js': `${price}\n`,
  });

  repo.branch('every-rule').commit('Rework the shop\n\nThis follows commit 1234abcd5678.', {
    '.review-swarm/lenses/migrations.md': lines('Anything goes.'),
    'scripts/deploy.sh': null,
    'scripts/backup.sh': lines('#!/bin/sh', 'echo saving'),
    'api/client.js': lines("export const paths = ['orders', 'carts'];"),
    'kernel/boot.js': lines("import { client } from '../sdk/client.js';", 'export const boot = () => client();'),
    'src/tax.js': lines("import { cart } from './cart.js';", 'export const tax = () => cart.length;'),
    'src/smtp.js': null,
    'src/receipt.js': logic('receipt'),
    'src/table.js': linesOf(70, 'row'),
    'src/route.js': route(6),
    'src/stock.js': CARELESS,
    'src/price.js': `${price}\n${CACHE}`,
    'src/timer.js': timer(9),
    'src/encode.js': linesOf(7, 'encode'),
    'src/save.js': lines('export function save(order) {', '  try {', '    store(order);', '  } catch {}', '}'),
    // These two are put together here, so that no scanner finds them in this file.
    'src/token.js': lines(`export const token = '${['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_')}';`),
    'notes.txt': lines(`${'<'.repeat(7)} HEAD`, 'ours', '='.repeat(7), 'theirs', `${'>'.repeat(7)} topic`),
    'test/cart.test.js': lines("test.only('adds', () => {", '  expect(cart()).toBe(3);', '});'),
    'vendor/lib.js': linesOf(70, 'vendored'),
  });
  repo.git('mv', 'docs/rfc-1.md', 'docs/rfc-one.md');
  repo.commit('Rename the rules');

  repo.branch('push-1', 'main').commit('Take payments', pay(KEPT, DISMISSED, REFUTED, FIXED));
  repo.branch('push-2').commit('Audit payments', pay(KEPT, DISMISSED, REFUTED));
  repo.branch('push-3').commit('Retry payments', pay(KEPT, DISMISSED, REFUTED, NEW));
  repo.git('checkout', '--quiet', 'main');
  return repo;
}
