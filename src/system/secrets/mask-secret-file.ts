import { nameOf } from '../repo-paths.js';

export const MASK = '[redacted]';

const SETTINGS_FILE =
  /^(\.env(rc)?([._-].+)?|.+\.env|\.pypirc|credentials|(secrets?|credentials)\.(json|ya?ml|toml)|(gha-creds-\w+|application_default_credentials)\.json)$/i;
const KEY_FILE =
  /^(id_(rsa|dsa|ecdsa|ed25519)(_\w+)?|.+\.(pem|key|p8|ppk)|[._]netrc|\.(pgpass|htpasswd|git-credentials))$/i;
const SCRIPT = /^\.envrc/i;
const NOT_SECRET = /[._-](example|sample|template|dist)$|\.([cm]?[jt]sx?|py|sh|md)$/i;
const SETTING = /^(\s*(?:#\s*)?(?:export\s+|- )?["']?[A-Za-z_][\w.-]{0,80}["']?\s*[:=]\s*)(.*)$/s;
const NO_VALUE = /^(-----(BEGIN|END) [A-Z0-9 ]+-----|[[\]{},-]*|\[[\w .-]+\])$/;

/** Whether a file's name says that all its values are secret. */
export function isSecretFile(path: string): boolean {
  const name = nameOf(path);
  return (SETTINGS_FILE.test(name) || KEY_FILE.test(name)) && !NOT_SECRET.test(name);
}

/** Masks every value. The names of settings stay, and so does the number of lines. */
export function maskSecretFile(path: string, lines: readonly string[]): string[] {
  if (SCRIPT.test(nameOf(path))) return maskAssignments(lines, MASK);
  const hasSettings = SETTINGS_FILE.test(nameOf(path));
  return lines.map((line) => (NO_VALUE.test(line.trim()) ? line : hasSettings ? maskSetting(line) : MASK));
}

function maskSetting(line: string): string {
  const [, label, value = ''] = SETTING.exec(line) ?? [];
  // The last line of a base64 value looks like a setting with nothing after its `=`.
  const endsBase64 = /^[A-Z0-9]*[a-z][A-Za-z0-9]*={1,2}["']?$/.test(line.trim());
  if (label === undefined || endsBase64) return /^\s*#/.test(line) ? `# ${MASK}` : MASK;
  return /^[[{]?\s*$/.test(value) ? line : label + MASK;
}

const WORD = String.raw`(?:'[^']{0,9999}'|"(?:\\.|[^"\\]){0,9999}"|\\.|[^\s'"\\;&|<>()]{1,9999}){1,50}`;
/** Sticky, so that only the assignments that open a line count, and not what looks like one in a command's argument. */
const ASSIGNMENT = new RegExp(
  String.raw`([\s;#]{0,80}(?:(?:export|local|readonly|declare)(?: -\w+)? +)?[A-Za-z_]\w{0,80}=)(${WORD}|["'][^"']*$)?`,
  'gy',
);
const RUNS_CODE = /\$\(|`|\$$/;
const DATA = /^[\w+/=-]+(?=["']?$)/;

/** Masks the values that a shell script assigns. Commands stay, within a value too: they have to be reviewed. */
function maskAssignments(lines: readonly string[], mask: string): string[] {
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
