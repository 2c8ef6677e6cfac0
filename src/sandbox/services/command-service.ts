import { messageOf } from '../../system/index.js';
import { OutputTail } from '../output-tail.js';
import { type ExecOptions, type ExecResult, bashCommand } from '../shell.js';
import {
  type DeclaredService,
  SERVICE_LOG_CHARACTERS,
  type Service,
  type ServiceCommand,
  type ServicePlace,
} from './service.js';

type Fill = (command: string) => Omit<ServiceCommand, 'text'>;

const asWritten: Fill = (command) => ({ argv: bashCommand(command), env: {} });

export function serviceCommand(text: string, env: Record<string, string>, fill = asWritten): ServiceCommand {
  const filled = fill(text);
  return { text, argv: filled.argv, env: { ...env, ...filled.env } };
}

/** Runs a command of a service in its sandbox and its network. */
export function runIn(
  { shell, loopback }: ServicePlace,
  { argv, env }: ServiceCommand,
  options: Pick<ExecOptions, 'signal' | 'log'>,
): Promise<ExecResult> {
  return shell.exec(argv, { ...options, env, ...(loopback && { network: false, loopback }) });
}

export function commandService({ name, command, ready, env, timeoutMs }: DeclaredService, fill?: Fill): Service {
  return {
    name,
    timeoutMs,
    ready: serviceCommand(ready, env, fill),
    create(place, onEnd) {
      const tail = new OutputTail(SERVICE_LOG_CHARACTERS);
      const life = new AbortController();
      let running: Promise<void> | undefined;
      return {
        async start() {
          const options = { signal: life.signal, log: (text: string) => tail.add(text) };
          running = runIn(place, serviceCommand(command, env, fill), options).then(
            ({ code }) => onEnd(describeEnd(code)),
            (error: unknown) => onEnd(`was ended (${messageOf(error).replace(/\.$/, '')})`),
          );
        },
        output: async () => tail.text,
        async stop() {
          life.abort();
          await running;
        },
      };
    },
  };
}

function describeEnd(code: number | null): string {
  if (code === 0) return 'exited with code 0 (a service has to stay in the foreground)';
  return code === null ? 'was ended by a signal' : `exited with code ${code}`;
}
