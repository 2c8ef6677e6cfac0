import { clip } from './words.js';

/**
 * Every program passes on the words of the layer that failed under it. So these are the words of the resolver, the
 * socket and HTTP, and not those of any one package manager, agent or git host.
 */
const NETWORK = [
  /\b(E(CONN(REFUSED|RESET|ABORTED)|TIMEDOUT|SOCKETTIMEDOUT|NOTFOUND|AI_AGAIN|(NET|HOST)UNREACH))\b/,
  /(could not|couldn't|unable to|failed to) (resolve (host|proxy)|connect)|name resolution|name or service not known/i,
  /no such host|unknown ?host|dns error|server misbehaving|no route to host|network is unreachable/i,
  /connection (was )?(refused|reset|closed|aborted|error|timed out)|socket hang up|stream disconnected/i,
  /\b(connect|read|request|operation|handshake|network|i\/o) (timed out|timeout|too slow)/i,
  /empty reply from server|transfer closed|hung up unexpectedly|unexpected disconnect|early EOF|https?:\S+ (unexpected )?EOF/i,
  /(\b(HTTP(\/[\d.]+)?|status|code|got|API ?Error|returned error)[ :=(]+E?|_FETCH_)(408|429|50[0234]|52\d)\b/i,
  /too many requests|internal server error|bad gateway|service (temporarily )?unavailable|gateway time-?out/i,
];

/** The resolver's answer that there is no such name, as opposed to its having no answer. */
const NO_SUCH_NAME = /\bENOTFOUND\b|no such host|name or service not known/i;
/** A compiler's report of a place in a file, or its quote of a numbered line. */
const ABOUT_SOURCE = /^\s*(\S+\.[a-z]+[:(]\d+[:,)]|>? ?\d+ +[|│])/i;

const FULL_DISK = /\bE(NOSPC|DQUOT)\b|no space left on device|disk quota exceeded|out of disk ?space|disk is full/i;

/** A line of a program's output that says that a server was out of reach or out of order, best with its address. */
export function networkFaultIn(output: string): string | null {
  const lines = output.split(/[\r\n]+/).filter((each) => NETWORK.some((words) => words.test(each)));
  const line = lines.findLast((each) => each.includes('://')) ?? lines.at(-1);
  return line === undefined ? null : clip(line.trim(), 400);
}

/**
 * The same for an install or a build, whose own files may be at fault: a lock file can name a host that does not exist,
 * and a compiler can quote code that is about networks.
 */
export function registryFaultIn(output: string): string | null {
  if (NO_SUCH_NAME.test(output)) return null;
  const lines = output.split(/[\r\n]+/).filter((line) => !ABOUT_SOURCE.test(line) || line.includes('://'));
  return networkFaultIn(lines.join('\n'));
}

export function speaksOfFullDisk(output: string): boolean {
  return FULL_DISK.test(output);
}
