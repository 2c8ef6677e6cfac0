import { groupBy, listSome } from '../../../system/index.js';
import { type Advisory, isAffected } from './advisory.js';
import { type Move, chooseVersions } from './choose-versions.js';
import { type NpmProject, PACKAGE_NAME, copiesIn } from './npm-project.js';

export interface Fix {
  package: string;
  moves: Move[];
  advisories: Advisory[];
}

export interface Left {
  advisory: Advisory;
  reason: string;
}

export interface Plan {
  /** The most severe first. */
  fixes: Fix[];
  left: Left[];
}

interface Repository {
  project: NpmProject | { reason: string };
  /** The file of the repository that a path on the scanner's machine stands for, if there is one. */
  locate: (source: string) => string | undefined;
  /** Null if the registry has no such package. */
  versionsOf(name: string): Promise<string[] | null>;
}

const SEVERITIES = ['low', 'moderate', 'high', 'critical'];

/** Puts every advisory in a fix, or among those that are left. */
export async function planFixes(reported: readonly Advisory[], repository: Repository): Promise<Plan> {
  const { project } = repository;
  const plan: Plan = { fixes: [], left: [] };
  const confirmed: Advisory[] = [];
  // A scanner repeats an advisory for each affected version.
  const seen = new Set<string>();
  const rank = ({ severity }: Advisory): number => SEVERITIES.indexOf(severity);
  for (const advisory of reported.toSorted((a, b) => rank(b) - rank(a))) {
    const reason = whyUnconfirmed(advisory, repository);
    const identity = JSON.stringify([advisory.package, advisory.id, advisory.affected, reason]);
    if (seen.has(identity)) continue;
    seen.add(identity);
    if (reason === null) confirmed.push(advisory);
    else plan.left.push({ advisory, reason });
  }
  if ('reason' in project) return plan;

  for (const [name, advisories] of groupBy(confirmed, (advisory) => advisory.package)) {
    const published = await repository.versionsOf(name);
    if (published === null) {
      plan.left.push(...advisories.map((advisory) => ({ advisory, reason: 'The registry has no such package.' })));
      continue;
    }
    const known = reported.filter((each) => each.package === name && each.ecosystem === 'npm' && !each.withdrawn);
    const { moves, mended, left } = chooseVersions(copiesIn(project, name), byAdvisory(advisories), published, known);
    if (mended.length > 0) plan.fixes.push({ package: name, moves, advisories: mended });
    plan.left.push(...left.map(({ flaw, reason }) => ({ advisory: flaw, reason })));
  }
  return plan;
}

/** npm audit lists an advisory once for each of its ranges. */
function byAdvisory(advisories: readonly Advisory[]): Advisory[] {
  return [...groupBy(advisories, ({ id }) => id).values()].flatMap((parts) =>
    parts.slice(0, 1).map((first) => ({ ...first, affected: parts.map(({ affected }) => affected).join(' || ') })),
  );
}

function whyUnconfirmed(advisory: Advisory, { project, locate }: Repository): string | null {
  const { package: name, ecosystem, source, affected, withdrawn } = advisory;
  if (withdrawn) return 'The advisory was withdrawn.';
  if (ecosystem !== 'npm') return `It is a package of ${ecosystem || 'another ecosystem'}, and only npm's are bumped.`;
  if (!PACKAGE_NAME.test(name)) return 'That is not the name of an npm package.';
  const file = source === null ? undefined : locate(source);
  const isOurs = file === undefined || ('lockPath' in project && file === project.lockPath);
  if ('reason' in project) return file === undefined ? project.reason : `It was found in ${file}. ${project.reason}`;
  if (!isOurs) return `It was found in ${file}, and only ${project.lockPath} is changed.`;
  if (affected === null) return 'The report does not say which versions are affected, in a form that can be read.';

  const versions = [...new Set(copiesIn(project, name).map(({ version }) => version))];
  if (versions.some((version) => isAffected(version, affected))) return null;
  const holds = versions.length === 0 ? 'does not hold it' : `holds only ${listSome(versions)}, which is not affected`;
  return `Not confirmed: ${project.lockPath} ${holds}.`;
}
