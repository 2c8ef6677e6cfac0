// The only code that calls GitHub.
export { canWrite, findToken, mayPush, whoAmI } from './account.js';
export { type RepoName, checkHost, fullName, parsePullArgument, parseRepoName, repoOfRemote } from './address.js';
export { APP_CLIENT_ID, APP_PRIVATE_KEY, findAppToken } from './app-token.js';
export { listFailedChecks } from './checks.js';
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
export { type Marked, commentOnce, findIssue, openIssue, setIssueState } from './issues.js';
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
