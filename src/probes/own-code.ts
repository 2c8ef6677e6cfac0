import { type ChangedFile, hasGeneratedHeader } from '../git/index.js';

const FOREIGN = /(^|\/)(_?vendor(ed)?|(third|3rd)[-_]?party|node_modules|site-packages)\/|^deps\/[^/]+\/|\.min\.\w+$/i;
/** Scripts that build tools copy into a project. */
const INSTALLED =
  /(^|\/)(ltmain\.sh|ltconfig|config\.(guess|sub|rpath)|install-sh|depcomp|gradlew|mvnw)(\.bat|\.cmd)?$/;
const SAMPLE = /(^|\/)(docs?|(__)?(test)?fixtures?(__)?|test[-_]?data|__snapshots__)\//i;

/** False for code that was copied in, or that is there to be read or tested against, where a fault may be the point. */
export function isOwnCode(path: string): boolean {
  return ![FOREIGN, INSTALLED, SAMPLE].some((kind) => kind.test(path));
}

/** Not every generator writes a header. */
const GENERATED = /(^|\/)(__)?generated(__)?\/|[._]generated\.\w+$/i;

/** Whether the project's authors decide what shape a file has. */
export function isHandWritten({ path, after }: Pick<ChangedFile, 'path' | 'after'>): boolean {
  return isOwnCode(path) && !GENERATED.test(path) && !hasGeneratedHeader(after);
}

const BORROWED =
  /(^|\/)(_?vendor(ed)?|third[-_]?party|node_modules|(__)?(test)?fixtures?(__)?|test[-_]?data|__snapshots__)\//i;

/** Whether a file's text was copied in or made up for a test, so that what it names need not be in this repository. */
export function isBorrowed(path: string): boolean {
  return BORROWED.test(path);
}

/** Where the repository is on the web, as `github.com/owner/name` in lower case; null if its remote does not say. */
export function ownSite(remoteUrl: string | undefined): string | null {
  const [, host, name] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([\w-]+\.[\w.-]+)(?::\d+)?[:/](.+?)(?:\.git)?\/?$/.exec(remoteUrl ?? '') ?? [];
  return host && name ? `${host}/${name}`.toLowerCase() : null;
}
