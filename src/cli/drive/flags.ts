import type { WorkflowRequest } from '../../drive/index.js';

export interface DriveFlags {
  format: 'text' | 'json' | 'html';
  announce?: boolean;
}

export interface FileFlags extends DriveFlags {
  file: string;
  workflow?: string;
  var?: Record<string, string>;
  model?: string[];
  deliver?: boolean;
}

export function requestOf({ file, workflow, var: vars, model: models, deliver }: FileFlags): WorkflowRequest {
  return { file, workflow, vars, models, deliver };
}
