const REGION = /^<!-- generated: (.+?) -->$([^]*?)^<!-- \/generated -->$/gm;
const region = (name, body) => `<!-- generated: ${name} -->\n\n${body}\n\n<!-- /generated -->`;

/** The pages that have regions, each as `[path, text]`, with the tables in them. Every table needs a region. */
export function fillRegions(pages, tables) {
  const unplaced = new Set(Object.keys(tables));
  const filled = pages
    .filter(([, text]) => /^<!-- generated: /m.test(text))
    .map(([path, text]) => {
      if (text.match(REGION)?.length !== text.match(/^<!-- generated: /gm).length) {
        throw new Error(`${path} has a region that is never closed. End it with <!-- /generated -->.`);
      }
      const fill = (_, name) => {
        if (!Object.hasOwn(tables, name))
          throw new Error(`${path}: the code has no table "${name}". Remove its region.`);
        unplaced.delete(name);
        return region(name, tables[name]);
      };
      return [path, text.replace(REGION, fill)];
    });
  for (const name of unplaced) throw new Error(`No page shows the table "${name}". Add:\n${region(name, '')}`);
  return filled;
}
