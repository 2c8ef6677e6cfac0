const NAMES = [
  /^\.?git(~\d+)?$/,
  // Folders of settings, hooks, plugins and skills. One CLI reads another's.
  /^\.(claude|codex|opencode|agents?|cursor|gemini|windsurf)([.-].*|rules|ignore)?$/,
  /^(claude|agents?|gemini|context|copilot-instructions)(\.(local|override))?\.md$/,
  /^(opencode|\.?mcp|\.lsp)\.jsonc?$/,
  // Bun, which runs two of the CLIs, reads these from the folder that it starts in.
  /^(\.?bunfig\.toml|\.env(\.(development|production|test))?(\.local)?)$/,
  // These would hide files from a search.
  /^\.(rg)?ignore$/,
];

/** Whether an agent CLI might obey or run this file, or a folder on its path, rather than only read it. */
export function isAgentFile(path: string): boolean {
  return path.split(/[/\\]/).some((part) => NAMES.some((pattern) => pattern.test(folded(part))));
}

/** Some file systems ignore case, invisible characters, a stream's name, and dots and spaces at the end. */
function folded(name: string): string {
  const visible = name.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  return visible
    .toLowerCase()
    .replace(/:.*/s, '')
    .replace(/(?<![. ])[. ]+$/, '');
}
