const MOST_HOPS = 40;

/** Where a path leads among the links of a tree, given as path and target. Null if it leaves the tree, or never arrives. */
export function followLink(path: string, links: ReadonlyMap<string, string>): string | null {
  const arrived: string[] = [];
  const ahead = path.split('/');
  let hops = 0;
  for (let segment = ahead.shift(); segment !== undefined; segment = ahead.shift()) {
    if (segment === '' || segment === '.') continue;
    if (segment === '..') {
      if (arrived.pop() === undefined) return null;
      continue;
    }
    const target = links.get([...arrived, segment].join('/'));
    if (target === undefined) arrived.push(segment);
    else if (/^([/\\]|[a-z]:)/i.test(target) || ++hops > MOST_HOPS) return null;
    else ahead.unshift(...target.split('/'));
  }
  return arrived.join('/');
}
