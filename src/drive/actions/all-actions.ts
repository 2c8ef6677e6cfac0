import { type ActionTraits, BREADTH } from './action.js';
import { containerRun } from './container/container-run.js';
import { dockerBuild } from './container/docker-build.js';
import type { Action } from './define-action.js';
import { fsAppend } from './fs/fs-append.js';
import { fsChmod } from './fs/fs-chmod.js';
import { fsMove } from './fs/fs-move.js';
import { fsReplace } from './fs/fs-replace.js';
import { fsWrite } from './fs/fs-write.js';
import { gitClone } from './git-clone.js';
import { ciResult } from './github/ci-result.js';
import { issueComment } from './github/issue-comment.js';
import { issueLabel } from './github/issue-label.js';
import { issueRead } from './github/issue-read.js';
import { workflowStart } from './github/workflow-start.js';
import { jobStop } from './job-stop.js';
import { httpRequest } from './web/http-request.js';
import { webFetch } from './web/web-fetch.js';
import { webSearch } from './web/web-search.js';

/** Every built-in action. Policies, the JSON Schema and the manual go by this. */
export const allActions: readonly Action[] = [
  fsWrite,
  fsAppend,
  fsMove,
  fsReplace,
  fsChmod,
  gitClone,
  jobStop,
  dockerBuild,
  containerRun,
  webFetch,
  webSearch,
  httpRequest,
  issueRead,
  issueLabel,
  issueComment,
  workflowStart,
  ciResult,
];

/** An action that is not built in, such as a team's own, may run any code. */
export function actionTraits(type: string): ActionTraits {
  return allActions.find((action) => action.type === type)?.traits ?? { breadth: BREADTH.runsCode };
}
