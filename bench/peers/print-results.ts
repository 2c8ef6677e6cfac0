import { type Cost, summarise } from '../support/measure.js';
import { median } from '../support/median.js';
import { inMegabytes, inSeconds, inTimes, judge, printHead, printRow } from '../support/print.js';
import { PEERS } from './peers.js';
import type { Result } from './race.js';

const TIME_TARGETS = [
  { what: 'Three lenses', peer: 'open-code-review', times: 2 },
  { what: 'Probes only', peer: 'fallow', times: 0.6 },
];
const MEGABYTES_TARGET = 150;

const costOf = (result: Result | undefined): Cost | null => (result?.trials.length ? summarise(result.trials) : null);

export function printResults(results: Result[]): void {
  const ratioOf = (result: Result): number | null => {
    const [ours, theirs] = [costOf(result), costOf(results.find(({ name }) => name === result.against))];
    return ours && theirs && ours.seconds / theirs.seconds;
  };

  printHead('Tool', 'Wall', 'Ratio', 'CPU', 'Largest process', 'Requests', 'Request bytes');
  for (const result of results) {
    const name = `${result.name} ${PEERS[result.name]?.version ?? ''}`.trim();
    const [cost, ratio] = [costOf(result), ratioOf(result)];
    if (!cost) {
      printRow(name, 'not run', '', '', '', '', '');
      continue;
    }
    const requests = median(result.trials.map((trial) => trial.requests.length));
    const bytes = median(result.trials.map((trial) => Buffer.byteLength(trial.requests.join(''))));
    printRow(
      name,
      inSeconds(cost.seconds),
      ratio === null ? '' : `${inTimes(ratio)} ${result.against}`,
      inSeconds(cost.cpuSeconds),
      inMegabytes(cost.megabytes),
      ...[requests, bytes].map((count) => (count > 0 ? Math.round(count).toLocaleString('en') : '')),
    );
  }
  for (const { name, failure } of results) if (failure) console.log(`\n${name} was not run. ${failure}`);

  console.log();
  printHead('Target', 'Worst of our rows', 'Result');
  const ours = results.filter(({ against }) => against);
  for (const { what, peer, times } of TIME_TARGETS) {
    // A peer that --only left out sets no target.
    if (!results.some(({ name }) => name === peer)) continue;
    const ratios = ours.filter(({ against }) => against === peer).map(ratioOf);
    printTarget(`${what}: at most ${times}× ${peer}`, ratios, inTimes, (worst) => worst <= times);
  }
  const sizes = ours.map((result) => costOf(result)?.megabytes ?? null);
  printTarget(`Largest process: under ${MEGABYTES_TARGET} MB`, sizes, inMegabytes, (worst) => worst < MEGABYTES_TARGET);
}

function printTarget(
  target: string,
  figures: (number | null)[],
  format: (figure: number) => string,
  isMet: (worst: number) => boolean,
): void {
  const worst = Math.max(...figures.map((figure) => figure ?? NaN));
  if (!Number.isNaN(worst)) return printRow(target, format(worst), judge(isMet(worst)));
  printRow(target, '', 'not measured');
  process.exitCode = 2;
}
