// The only code that calls GitHub.
export { canWrite, findToken, mayPush, whoAmI } from './account.js';
export {
  type RepoName,
  checkHost,
  fullName,
  parsePullArgument,
  parseRepoName,
  pushTarget,
  repoOfRemote,
} from './address.js';
export { APP_CLIENT_ID, APP_PRIVATE_KEY, type CiPermissions, findAppToken, namesApp } from './app-token.js';
export { listFailedChecks } from './checks.js';
export { type OtherCheck, listOtherChecks, listRequiredChecks } from './commit-checks.js';
export {
  COMMENT_PERMISSION,
  type PullComment,
  type Reaction,
  deleteComment,
  editComment,
  listComments,
  postComment,
  react,
  wasEdited,
} from './comments.js';
export { type GitHub, connect } from './connect.js';
export { readHostedFile } from './contents.js';
export { lookUpDiscussion } from './discussions.js';
export {
  type DeliveredPull,
  checkCanOpenPull,
  defaultBranch,
  findPullFrom,
  listDeliveredPulls,
  openDraftPull,
  rewritePull,
} from './draft-pulls.js';
export { GitHubError, SET_A_TOKEN, hasStatus, isWorkflowsRefusal } from './errors.js';
export { loginHost, webUrl } from '../system/index.js';
export {
  type Issue,
  type IssueText,
  type Marked,
  changeLabels,
  commentOnce,
  findIssue,
  listIssueComments,
  openIssue,
  readIssue,
  setIssueState,
} from './issues.js';
export {
  DEPENDABOT,
  type PullDetails,
  commitId,
  findPulls,
  isFork,
  listOwnBranchPulls,
  listRecentPulls,
  readPull,
  readPullDetails,
  targetOfPull,
} from './pulls.js';
export {
  type DiffPlace,
  type ReviewComment,
  type ReviewThread,
  deleteReviewComment,
  editReviewComment,
  listPatches,
  listReviewComments,
  listReviews,
  listThreads,
  replyInThread,
  setResolved,
  submitReview,
} from './review-comments.js';
export {
  MAX_DESCRIPTION,
  STATUS_PERMISSION,
  type Status,
  type StatusContext,
  listStatuses,
  newerRun,
  setStatus,
} from './statuses.js';
export {
  type Dispatch,
  type WorkflowJob,
  type WorkflowRun,
  dispatchWorkflow,
  listDispatchedRuns,
  listJobs,
  listRunsOfCommit,
  readJobLog,
  readRun,
} from './workflow-runs.js';
