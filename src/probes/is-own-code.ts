const FOREIGN = /(^|\/)(_?vendor(ed)?|(third|3rd)[-_]?party|node_modules|site-packages)\/|^deps\/[^/]+\/|\.min\.\w+$/i;
/** Scripts that build tools copy into a project. */
const INSTALLED =
  /(^|\/)(ltmain\.sh|ltconfig|config\.(guess|sub|rpath)|install-sh|depcomp|gradlew|mvnw)(\.bat|\.cmd)?$/;
const SAMPLE = /(^|\/)(docs?|(__)?(test)?fixtures?(__)?|test[-_]?data|__snapshots__)\//i;

/** False for code that was copied in, or that is there to be read or tested against, where a fault may be the point. */
export function isOwnCode(path: string): boolean {
  return ![FOREIGN, INSTALLED, SAMPLE].some((kind) => kind.test(path));
}
