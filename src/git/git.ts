import {
  type Environment,
  type ProcessOptions,
  type ProcessResult,
  UserError,
  codeOf,
  diskFull,
  runProcess,
} from '../system/index.js';

export class GitError extends UserError {
  override name = 'GitError';

  constructor(
    command: string,
    readonly detail: string,
    readonly stderr = '',
  ) {
    super(`git ${command} failed: ${detail}`);
  }
}

interface GitOptions extends Pick<ProcessOptions, 'input' | 'maxBytes' | 'onData'> {
  /** Exit codes besides 0 that are answers, not failures. */
  allow?: readonly number[];
}

/** Runs git in one place with one environment. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly env: Environment,
    readonly signal: AbortSignal,
    /** Sees what git complains of, even when git goes on to succeed, and may throw. */
    readonly check?: (complaints: readonly string[]) => void,
  ) {}

  with(env: Environment): Git {
    return new Git(this.cwd, { ...this.env, ...env }, this.signal, this.check);
  }

  /** Its processes also end when `signal` aborts. */
  until(signal: AbortSignal): Git {
    return new Git(this.cwd, this.env, AbortSignal.any([this.signal, signal]), this.check);
  }

  /** Adds settings through the environment, where a token is not visible in the list of processes. */
  configured(settings: readonly (readonly [key: string, value: string])[]): Git {
    const first = Number(this.env.GIT_CONFIG_COUNT ?? 0);
    const variables = settings.flatMap(([key, value], i): [string, string][] => [
      [`GIT_CONFIG_KEY_${first + i}`, key],
      [`GIT_CONFIG_VALUE_${first + i}`, value],
    ]);
    return this.with({ ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) });
  }

  async run(args: readonly string[], options: GitOptions = {}): Promise<ProcessResult> {
    const env = { ...this.env, LC_ALL: 'C', LANGUAGE: 'C', GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' };
    const result = await runProcess('git', args, { ...options, cwd: this.cwd, env, signal: this.signal }).catch(
      (error: unknown) => {
        if (codeOf(error) !== 'ENOENT') throw error;
        throw new UserError('git was not found. Install git 2.32 or later, and put it on PATH.');
      },
    );
    const command = args[0] ?? '';
    const complaints = result.stderr.match(/(?<=^(fatal|error): ).*/gm) ?? [];
    const full = complaints.find((line) => /No space left on device|Disk quota exceeded|Out of diskspace/.test(line));
    if (full !== undefined) throw new UserError(diskFull(`git ${command} in ${this.cwd}: ${full}`));
    this.check?.(complaints);
    if (result.truncated) {
      if (options.maxBytes === undefined) throw new GitError(command, 'its output is too large to read');
    } else if (result.code !== 0 && !options.allow?.includes(result.code ?? -1)) {
      throw new GitError(command, failureDetail(result, complaints), result.stderr);
    }
    return result;
  }

  /** Standard output without its last line break. */
  async text(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString('utf8').replace(/\n$/, '');
  }

  /** The full id of the commit that `revision` names, or null. */
  async commit(revision: string): Promise<string | null> {
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
    const sha = await this.text(args, { allow: [1, 128] });
    return /^[0-9a-f]{40,64}$/.test(sha) ? sha : null;
  }
}

function failureDetail({ stderr, code }: ProcessResult, complaints: readonly string[]): string {
  const text = complaints.length > 0 ? complaints.slice(0, 2).join('; ') : stderr.trim().split('\n').at(-1);
  return text?.replace(/\b(fatal|error): /g, '').replace(/\.$/, '') || `exit code ${code}`;
}
