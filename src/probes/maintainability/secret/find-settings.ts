import { isSecretFile } from '../../../system/secrets/mask-secret-file.js';
import type { SecretCandidate } from './find-credentials.js';
import { isPlaceholder, looksGenerated } from './judge-value.js';

const SETTING =
  /^[ \t]{0,40}(?:export )?["']?([\w.-]{1,80})["']?[ \t]{0,8}[:=][ \t]{0,8}["']?([^\s"'`$<{(%][^\s"'`]{5,2000})["']?,?(?:[ \t]+#.*)?$/gm;
const SECRET_NAME = /(secret|token|passw(or)?d|_pass|passphrase|(api|access|private|secret|app|master)_?key(_base)?)$/i;
/** Bundlers send these to every browser. */
const PUBLIC_NAME = /^(VITE|REACT_APP|VUE_APP|GATSBY)_|PUBLIC|PUBLISHABLE/i;
/** Encrypted, or a pointer to where the secret is kept. */
const INDIRECT = /^(ENC[[(]|encrypted:|arn:|[\w+-]+:\/\/|[.~]{0,2}\/[a-z]+\/)|\$[({]/;
const NOT_DEPLOYED =
  /(^|[/._-])(test(ing)?|dev(elopment)?|ci|e2e|defaults?|examples?|samples?|demos?|docs?)([/._-]|$)/i;

/** In a file such as `.env`, the values of settings whose names say that they are secret. */
export function findSettings(path: string, text: string): SecretCandidate[] {
  if (!isSecretFile(path)) return [];
  return [...text.matchAll(SETTING)].flatMap(({ index, 0: line, 1: name = '', 2: value = '' }) => {
    if (!SECRET_NAME.test(name) || PUBLIC_NAME.test(name) || INDIRECT.test(value) || isPlaceholder(value)) return [];
    const weak = looksGenerated(value) ? null : 'The value is a simple one, so it may be a default.';
    const doubt = NOT_DEPLOYED.test(path) ? 'Its path says that it is for development or an example.' : weak;
    return { name: 'a secret in a settings file', value, start: index, end: index + line.length, doubt };
  });
}
