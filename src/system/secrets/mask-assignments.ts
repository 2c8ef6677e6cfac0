const WORD = String.raw`(?:'[^']{0,9999}'|"(?:\\.|[^"\\]){0,9999}"|\\.|[^\s'"\\;&|<>()]{1,9999}){1,50}`;
/** Sticky, so that only the assignments that open a line count, and not what looks like one in a command's argument. */
const ASSIGNMENT = new RegExp(
  String.raw`([\s;#]{0,80}(?:(?:export|local|readonly|declare)(?: -\w+)? +)?[A-Za-z_]\w{0,80}=)(${WORD}|["'][^"']*$)?`,
  'gy',
);
const RUNS_CODE = /\$\(|`|\$$/;
const DATA = /^[\w+/=-]+(?=["']?$)/;

/** Masks the values that a shell script assigns. Commands stay, within a value too: they have to be reviewed. */
export function maskAssignments(lines: readonly string[], mask: string): string[] {
  let isOpen = false;
  return lines.map((line) => {
    if (isOpen) {
      isOpen = !/["']/.test(line);
      return line.replace(DATA, mask);
    }
    return line.replace(ASSIGNMENT, (whole, label: string, value = '') => {
      if (value === '' || (RUNS_CODE.test(value) && !/^'[^']*'$/.test(value))) return whole;
      isOpen = /^["'][^"']*$/.test(value) && !label.includes('#');
      return label + mask;
    });
  });
}
