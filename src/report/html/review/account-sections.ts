import type { LensResult, Report, ReportedFile } from '../../../review/index.js';
import { plural } from '../../../system/index.js';
import { cost, duration, modelName, money } from '../../phrases.js';
import { type Content, dotted, markup } from '../markup.js';
import { badge, folded, list, section, table } from '../parts.js';
import { inline } from '../prose.js';
import { sizeOf, statusOf } from './changes-section.js';

const MOST_FILES = 500;
/** A longer table of files starts folded. */
const MOST_UNFOLDED = 20;

/** What the review can answer for: what it let go of, what it read, and what it spent. */
export function accountSections(report: Report): Content {
  return [dropped(report), fixed(report), coverage(report), usage(report)];
}

function dropped({ lenses }: Report): Content {
  const items = lenses.flatMap(({ name, dropped: findings }) =>
    findings.map(({ severity, title, reason }) => brief(severity, title, dotted(name, inline(reason)))),
  );
  const about = 'Their evidence did not check out, so they gate nothing';
  return items.length > 0 && section('dropped', 'Dropped findings', list('plain', items), about);
}

function fixed({ lenses }: Report): Content {
  const items = lenses.flatMap((lens) =>
    lens.fixed.map(({ severity, title, path }) => brief(severity, title, dotted(lens.name, path))),
  );
  return items.length > 0 && section('fixed', 'Fixed since the last round', list('plain', items));
}

function brief(severity: string, title: string, detail: Content): Content {
  return markup`${badge('quiet', severity)} ${inline(title)} <span class="muted">${detail}</span>`;
}

function coverage({ change: { files }, lenses }: Report): Content {
  const missed = lenses.map(({ name, unreviewed }) => ({ name, paths: new Set(unreviewed) }));
  const missedBy = ({ path }: ReportedFile): string[] =>
    missed.filter(({ paths }) => paths.has(path)).map(({ name }) => name);
  const skipped = files.filter((file) => file.skipped !== null);
  const unreviewed = files.filter((file) => file.skipped === null && missedBy(file).length > 0);
  const read = files.filter((file) => file.skipped === null && missedBy(file).length === 0);
  const given = readWord(lenses);

  function row(file: ReportedFile): Content[] {
    const names = missedBy(file).join(', ');
    const state = names === '' ? given : markup`${badge('warn', 'unreviewed')} by ${names}`;
    const reviewed = file.skipped === null ? state : markup`${badge('quiet', 'skipped')} ${file.skipped}`;
    return [markup`<code>${file.path}</code>`, dotted(statusOf(file), ...file.notes), reviewed, sizeOf(file)];
  }
  const rows = [...unreviewed, ...skipped, ...read].slice(0, MOST_FILES).map(row);
  const all = files.length > 0 && table('Files', ['File', 'Change', 'Review', 'Lines'], rows, 3);
  const title = files.length > MOST_FILES ? `${MOST_FILES} of ${plural(files.length, 'file')}` : 'All the files';
  const counts = [
    read.length > 0 && `${plural(read.length, 'file')} ${given}`,
    `${skipped.length} skipped`,
    `${unreviewed.length} unreviewed`,
  ];
  const notices = lenses.flatMap(({ name, notices: own }) => own.map((notice) => inline(`${name}: ${notice}`)));
  const content = [
    list('notices', notices),
    files.length > MOST_UNFOLDED ? folded(title, all) : all,
    lenses.map(whatItRead),
  ];
  return section('coverage', 'Coverage', content, dotted(...counts));
}

/** It claims no more than is known: a lens that stopped may not have got to the end. */
function readWord(lenses: readonly LensResult[]): string {
  if (lenses.length === 0 || lenses.some(({ error }) => error !== null)) return 'given to the lenses';
  return lenses.every(({ model }) => model === null) ? 'read by probes only' : 'read';
}

function whatItRead({ name, probes, read, model }: LensResult): Content {
  const calls = model === null ? '' : `, ${plural(read.length, 'tool call')}`;
  const items = [...probes, ...read].map((text) => markup`<code>${text}</code>`);
  return folded(`${name}: ${plural(probes.length, 'probe')}${calls}`, list('reading', items));
}

function usage({ lenses, durationMs }: Report): Content {
  const rows = lenses.map((lens) => {
    const { requests, inputTokens, cachedTokens, outputTokens } = lens.usage;
    const figures = [requests, inputTokens, cachedTokens, outputTokens].map((each) => each.toLocaleString('en-US'));
    const price = requests === 0 ? '–' : (money([lens])[0] ?? 'no price set');
    return [lens.name, modelName(lens), ...figures, price, duration(lens.durationMs)];
  });
  const columns = ['Lens', 'Model', 'Requests', 'Tokens in', 'Cached', 'Tokens out', 'Cost', 'Time'];
  return rows.length > 0 && section('cost', 'Cost', table('Cost by lens', columns, rows, 2), cost(lenses, durationMs));
}
