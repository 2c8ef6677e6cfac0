const FOREIGN = /(^|\/)(_?vendor(ed)?|third[-_]?party|node_modules|site-packages)\/|\.min\.\w+$/i;
const SAMPLE = /(^|\/)(docs?|(__)?(test)?fixtures?(__)?|test[-_]?data|__snapshots__)\//i;

/** False for code that was copied in, or that is there to be read or tested against, where a fault may be the point. */
export function isOwnCode(path: string): boolean {
  return !FOREIGN.test(path) && !SAMPLE.test(path);
}
