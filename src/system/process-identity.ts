import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { codeOf } from './errors.js';

/** A process id alone can come to mean another process. `birth` tells them apart, where the system gives it. */
export interface ProcessIdentity {
  host: string;
  pid: number;
  birth: string | null;
}

export async function ownIdentity(): Promise<ProcessIdentity> {
  return { host: hostname(), pid: process.pid, birth: await birthOf(process.pid) };
}

/** Null for a process on another machine, which cannot be asked. */
export async function isAlive({ host, pid, birth }: ProcessIdentity): Promise<boolean | null> {
  if (host !== hostname()) return null;
  if (birth !== null) return birth === (await birthOf(pid));
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** On Linux: this boot, and when in it the process began. Null for one that has ended, even if it is not reaped yet. */
async function birthOf(pid: number): Promise<string | null> {
  const read = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');
  const [stat, boot] = await Promise.all([read(`/proc/${pid}/stat`), read('/proc/sys/kernel/random/boot_id')]);
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat === '' || fields[0] === 'Z' ? null : `${boot.trim()}:${fields[19]}`;
}
