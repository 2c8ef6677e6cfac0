const BUILT_IN = new Set(
  `alias bg bind break builtin caller case cd command compgen complete compopt continue coproc declare dirs disown echo
  enable eval exec exit export false fc fg for function getopts hash help history if jobs kill let local logout mapfile
  popd printf pushd pwd read readarray readonly return select set shift shopt source suspend test time times trap true
  type typeset ulimit umask unalias unset until wait while`.split(/\s+/),
);

/** The program that a command cannot succeed without, where that is plain: one line, which starts with a bare name. */
export function firstProgram(command: string): string | null {
  const outsideQuotes = command.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\[^]/g, '_').replace(/&&|[<>]&/g, ' ');
  if (/[\n;|&()]/.test(outsideQuotes)) return null;
  const name = /^[a-z][\w.+-]*(?=[ \t]|$)/i.exec(command)?.[0];
  return name === undefined || BUILT_IN.has(name) ? null : name;
}
