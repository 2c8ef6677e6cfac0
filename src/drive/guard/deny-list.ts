import { matchGlobs } from '../../system/index.js';

const CI = ['.github', '.gitlab-ci.yml', '.circleci', '.buildkite', '.ci', 'Jenkinsfile', 'azure-pipelines.yml'];
const GATE = ['.review-swarm', 'CODEOWNERS', '.git', '.gitmodules'];
const LOGINS = ['.env', '.env.!(example|sample|template)', '.netrc', '.npmrc', '.pypirc', '.ssh', '.aws'];
const KEYS = ['*.{pem,key,p12,pfx,jks}', 'id_{rsa,dsa,ecdsa,ed25519}*'];
const INFRASTRUCTURE = ['*.{tf,tfvars,tfstate}', 'terraform', 'infra', 'k8s', 'helm', 'Pulumi.*'];

/** What no agent may change, in any folder and any letter case. */
export const DEFAULT_DENY = [...CI, ...GATE, ...LOGINS, ...KEYS, ...INFRASTRUCTURE];

export interface DenyList {
  covers(path: string): boolean;
  /** Whether a denied path could lie under `path`, were it a link to a folder. */
  leadsTo(path: string): boolean;
}

/** A pattern counts at every depth. `files` are exact paths. */
export function denyList(patterns: readonly string[], files: readonly string[]): DenyList {
  const anyDepth = (pattern: string): string => fold(pattern).replace(/^(!?)(?:\.?\/)?/, '$1**/');
  const matches = matchGlobs(patterns.map(anyDepth));
  const exact = files.map(fold);
  const folders = [...patterns.filter((pattern) => !pattern.startsWith('!')).map(fold), ...exact].flatMap((pattern) =>
    [...pattern.replace(/^\.?\//, '').matchAll(/\//g)].map(({ index, input }) => input.slice(0, index)),
  );
  const isFolder = matchGlobs(folders.filter((folder) => !/^[*/]+$/.test(folder)).map((folder) => `**/${folder}`));
  return {
    covers: (path) => matches(fold(path)) || exact.includes(fold(path)),
    leadsTo: (path) => isFolder(fold(path)),
  };
}

/** As the file systems of macOS and Windows compare names. */
function fold(path: string): string {
  return path
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Cf}/gu, '')
    .replace(/(?<=[^./])[. ]+(?=\/|$)/g, '');
}
