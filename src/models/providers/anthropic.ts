import { type Environment, UserError, setting } from '../../system/index.js';
import { clientOptions } from '../protocols/client-options.js';
import { readEndpoint } from '../protocols/endpoint.js';
import { messagesModel } from '../protocols/messages-model.js';
import type { Provider } from './provider.js';

export const anthropic: Provider = {
  argument: 'MODEL',
  defaultModel: 'claude-sonnet-5-6',
  needs: 'ANTHROPIC_API_KEY',
  automatic: true,
  allowedInRepository: true,

  async open(context) {
    const endpoint = readEndpoint(context, 'ANTHROPIC', 'https://api.anthropic.com');
    const { BaseAnthropic, NO_AMBIENT_OPTIONS, withOnlyHeaders } = await import('../protocols/anthropic-client.js');
    const client = new BaseAnthropic({
      ...NO_AMBIENT_OPTIONS,
      ...(await clientOptions(endpoint, context.env)),
      apiKey: endpoint.key,
      authToken: null,
    });
    return messagesModel(withOnlyHeaders(client, workspaceHeader(context.env)), endpoint, context.queue);
  },
};

/** A key that spans workspaces needs it. A blank one is rejected. */
function workspaceHeader(env: Environment): Record<string, string> | undefined {
  const id = setting(env, 'ANTHROPIC_WORKSPACE_ID');
  if (id && /[^!-~]/.test(id)) {
    throw new UserError('ANTHROPIC_WORKSPACE_ID holds a space or another character that no id has. Copy the id again.');
  }
  return id ? { 'anthropic-workspace-id': id } : undefined;
}
