import { Outage, networkFaultIn, waitOut } from '../../system/index.js';
import { GitError } from '../git.js';
import type { Repository } from '../repository.js';

/** A host that refuses a push for trouble of its own. GitHub says the first when its check of workflow files times out. */
const HOST_TROUBLE =
  /Unable to determine if workflow can be created|fatal error in commit_refs|try again (later|in)|\.lock': File exists/i;

/** Where the repository has `patience`, repeats `talk` while the remote is down. It must be safe to repeat. */
export function waitForRemote<Result>({ patience }: Repository, talk: () => Promise<Result>): Promise<Result> {
  if (!patience) return talk();
  return waitOut(patience, () =>
    talk().catch((error: unknown) => {
      throw (error instanceof GitError && outageIn(error)) || error;
    }),
  );
}

function outageIn({ detail, stderr }: GitError): Outage | null {
  // Git hangs up on a refusal too, such as that of a push which is too large.
  if (/\b(HTTP|error:) 4(?!08|29)\d\d\b/.test(stderr)) return null;
  const said = HOST_TROUBLE.test(detail) ? detail : (networkFaultIn(detail) ?? networkFaultIn(stderr));
  if (said === null) return null;
  const shown = said.replace(/\/\/[^/\s]*@/g, '//');
  return new Outage(`The git remote is out of reach or out of order (${shown}).`, 'Check the remote and the network.');
}
