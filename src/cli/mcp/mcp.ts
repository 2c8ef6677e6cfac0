import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { plainLine } from '../../report/index.js';
import { clip } from '../../system/index.js';
import type { Invocation } from '../command-line.js';
import { createServer } from './create-server.js';
import { specOf } from './permissions.js';
import type { McpFlags } from './tool.js';

/** `review-swarm mcp`. Serves until the client goes away. Standard output carries only the protocol. */
export async function mcp(flags: McpFlags, invocation: Invocation): Promise<number> {
  const { signal, stderr } = invocation;
  // A mistake in a flag is for the person who typed it, and not for the agent's first call.
  flags.model?.forEach(specOf);
  signal.throwIfAborted();
  if (process.stdin.isTTY)
    stderr.write(
      'review-swarm: Waiting for an MCP client. A coding agent starts this command for itself. Ctrl+C ends it.\n',
    );

  const transport = new StdioServerTransport();
  const connection = serveStdio(() => createServer(flags, invocation), {
    transport,
    onerror: ({ message }) => stderr.write(`review-swarm: ${clip(plainLine(message), 300)}\n`),
  });
  signal.addEventListener('abort', () => void connection.close());
  // The SDK's own handler cancels the calls that are still running.
  const { onclose } = transport;
  await new Promise<void>((resolve) => {
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  // A signal is one of the ways in which a client ends its server, and no failure.
  return 0;
}
