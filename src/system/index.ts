// Processes, files, errors and the masking of secrets.
export { groupBy, memoise } from './collections.js';
export { type DecodedText, decode, decodeText, splitLines } from './decode-text.js';
export { type Environment, findProgram, findProgramIn, isProgram, pathFolders, setting } from './environment.js';
export { Interrupted, UserError, codeOf, diskFull, diskTrouble, messageOf, plainMessage } from './errors.js';
export { networkFaultIn, registryFaultIn, speaksOfFullDisk } from './fault-words.js';
export { apiUrl, isKnownHost, loginHost, webUrl } from './github-hosts.js';
export { type Json, digestOf, objectOf, parseJson } from './json.js';
export { type PathTest, globProblem, literalGlob, matchGlobs } from './match-globs.js';
export { Outage, OutsideFault, type Patience, isOutOfTime, secondsToWait, waitOut } from './outages.js';
export { packagePath, packageVersion } from './package.js';
export { type ProcessIdentity, isAlive, ownIdentity } from './process-identity.js';
export { folderOf, foldersAbove, foldersUp, join, nameOf, prefixesOf, stemOf } from './repo-paths.js';
export { type ProcessOptions, type ProcessResult, STDERR_CHARACTERS, runProcess } from './run-process.js';
export { findEncoded } from './secrets/find-encoded.js';
export { findUrlPasswords } from './secrets/find-url-passwords.js';
export {
  type Credential,
  type CredentialScanner,
  type Span,
  loadCredentialScanner,
} from './secrets/load-credential-scanner.js';
export { addMadeSecret, watchMadeSecrets } from './secrets/made-secrets.js';
export { MASK, isSecretFile } from './secrets/mask-secret-file.js';
export { type Redactor, createRedactor } from './secrets/redact.js';
export { secrecyOf, wordsOf } from './secrets/secret-names.js';
export { isHex, isRandom, isReference, spellsNothing } from './secrets/secret-values.js';
export { LONGEST_TIMER_MS, interruptSignal, untilAborted, withDeadline, withInterrupt } from './signals.js';
export { clip, clipStart, listSome, mebibytes, nearest, plural, shortSha, unknownName, withCommas } from './words.js';
export { writeAtomic } from './write-atomic.js';
export { RecentValues } from './recent-values.js';
