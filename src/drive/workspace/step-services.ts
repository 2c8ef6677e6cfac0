import { basename, join } from 'node:path';
import { type Log, type Service, commandService, serviceCommand } from '../../sandbox/index.js';
import type { Environment } from '../../system/index.js';
import type { BuiltImages } from '../actions/action.js';
import { composeService } from '../actions/container/compose/compose-service.js';
import type { Workflow } from '../schema/workflow.js';
import { fillCommand } from '../templates/fill-templates.js';

interface Run {
  workflow: Workflow;
  images: BuiltImages;
  env: Environment;
  /** A path that no sandbox can reach, on the workspaces' file system. */
  newPath: () => string;
  /** A private folder with a short path, if the machine has a place for one. */
  tempRoot: string | null;
}

/** The workflow's services of these names, in the file's order. */
export function servicesNamed(names: readonly string[], log: Log, run: Run): Service[] {
  const { workflow, images, env, newPath, tempRoot } = run;
  const values = new Map(Object.entries(workflow.vars));
  const fill = (command: string): ReturnType<typeof fillCommand> => fillCommand(command, values);
  const newFolders = (): { files: string; sockets: string } => {
    const files = newPath();
    return { files, sockets: tempRoot === null ? files : join(tempRoot, basename(files)) };
  };
  return workflow.services
    .filter(({ name }) => names.includes(name))
    .map((service) => {
      if ('command' in service) return commandService(service, fill);
      const ready = service.ready === null ? null : serviceCommand(service.ready, service.env, fill);
      return composeService({ ...service, ready }, { policy: workflow.policy, images, env, log, newFolders });
    });
}
