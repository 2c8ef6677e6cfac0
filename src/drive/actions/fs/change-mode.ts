const OCTAL = /^0?[0-7]{3}$/;
const CLAUSE = /^([ugoa]*)([-+=])([rwx]+)$/;
const BITS: Record<string, number> = { u: 0o700, g: 0o070, o: 0o007, a: 0o777, r: 0o444, w: 0o222, x: 0o111 };

/** Set-id and sticky bits are not among the modes: the host sets them, on files that a step wrote. */
export function isMode(mode: string): boolean {
  return OCTAL.test(mode) || mode.split(',').every((clause) => CLAUSE.test(clause));
}

/** As chmod does under the umask 022, whatever this machine's is. */
export function changeMode(current: number, mode: string): number {
  if (OCTAL.test(mode)) return Number.parseInt(mode, 8);
  return mode.split(',').reduce((bits, clause) => {
    const [, who = '', operator, what = ''] = CLAUSE.exec(clause) ?? [];
    const named = (bitsOf(who) || 0o755) & bitsOf(what);
    if (operator === '-') return bits & ~named;
    return (operator === '=' ? bits & ~bitsOf(who || 'a') : bits) | named;
  }, current & 0o777);
}

function bitsOf(letters: string): number {
  return letters.split('').reduce((bits, letter) => bits | (BITS[letter] ?? 0), 0);
}
