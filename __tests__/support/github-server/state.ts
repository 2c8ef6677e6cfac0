export const TOKENS = {
  /** A workflow's GITHUB_TOKEN that may write pull requests and statuses. */
  actions: 'test-actions-token',
  /** The same on a fork's or Dependabot's pull request. */
  readOnly: 'test-read-only-token',
  /** A person who can push: `alice`. */
  user: 'test-user-token',
};

const WRITE = { 'pull-requests': 'write', statuses: 'write', actions: 'write' };
const ACCOUNTS = {
  [TOKENS.actions]: { login: 'github-actions[bot]', permissions: WRITE },
  [TOKENS.readOnly]: { login: 'github-actions[bot]', permissions: { 'pull-requests': 'read', statuses: 'read' } },
  [TOKENS.user]: { login: 'alice', permissions: WRITE },
};

export const userNamed = (login) => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });

/** What the server knows. Commits and refs are read from the real repository. */
export class GitHubState {
  url = '';
  repo;
  name;
  isPrivate;
  accounts;
  issues = new Map();
  comments = [];
  reviews = [];
  reviewComments = [];
  statuses = [];
  /** Check runs, as `{ head_sha, name, conclusion, annotations }`. */
  checks = [];
  /** See outside-routes.ts. */
  runs = [];
  workflows = {};
  required = {};
  /** Each person's role in the repository. Everyone else can read. */
  roles: Record<string, string> = { alice: 'write' };
  #lastId = 1000;
  #commits = new Set();

  constructor({ repo, name = 'acme/shop', isPrivate = false, tokens = {} }) {
    Object.assign(this, { repo, name, isPrivate, accounts: { ...ACCOUNTS, ...tokens } });
  }

  /** Undefined for a token that is unknown or has expired. */
  accountOf(token) {
    const account = this.accounts[token];
    return account?.expiresAt <= Date.now() ? undefined : account;
  }

  addIssue(number, fields = {}) {
    const issue = { number, title: `Number ${number}`, body: null, state: 'open', author: 'bob', ...fields };
    this.issues.set(number, issue);
    return issue as any;
  }

  addPull(number, fields = {}) {
    const pull = this.addIssue(number, { isPull: true, base: 'main', merged: false, draft: false, ...fields });
    pull.baseSha ??= this.repo.git('rev-parse', pull.base);
    if (pull.merged) pull.state = 'closed';
    return pull;
  }

  headOf(number) {
    return this.repo.idOf(`refs/pull/${number}/head`);
  }

  addComment(number, login, body) {
    const comment = this.record(this.comments, { number, user: userNamed(login), body });
    return Object.assign(comment, {
      html_url: `${this.url}/${this.name}/issues/${number}#issuecomment-${comment.id}`,
      node_id: `IC_${comment.id}`,
      updated_at: comment.created_at,
    });
  }

  editComment(comment, body) {
    const now = this.tick();
    return Object.assign(comment, { body, updated_at: now, lastEditedAt: now });
  }

  /** The server's clock, which moves a second for each thing that happens. */
  tick() {
    return new Date(Date.UTC(2024, 0, 1) + ++this.#lastId * 1000).toISOString();
  }

  addReviewComment(number, login, body, fields = {}) {
    const comment = this.record(this.reviewComments, {
      number,
      user: userNamed(login),
      body,
      path: 'README.md',
      ...fields,
    });
    return Object.assign(comment, { node_id: `PRRC_${comment.id}`, updated_at: comment.created_at });
  }

  /** Answers in the thread that the inline comment `root` starts. */
  addReply({ id, number, path, side, line, original_commit_id }, login, body) {
    return this.addReviewComment(number, login, body, { in_reply_to_id: id, path, side, line, original_commit_id });
  }

  addReview(number, login, body) {
    const review = this.record(this.reviews, { number, user: userNamed(login), body });
    return Object.assign(review, { submitted_at: review.created_at });
  }

  record(list, fields) {
    const entry = { created_at: this.tick(), id: this.#lastId, ...fields };
    list.push(entry);
    return entry;
  }

  /** The states that a commit's status has gone through, oldest first. */
  statesOf(sha, context = 'review-swarm') {
    return this.statuses.filter((status) => status.sha === sha && status.context === context).map(({ state }) => state);
  }

  /** A pull request as the API and event payloads give it. It comes from a fork, unless it has `fork: false`. */
  pullJson(number) {
    const { title, body, state, merged, draft, author, base, baseSha, fork = true } = this.issues.get(number);
    const sha = this.headOf(number);
    const repo = fork ? { full_name: 'bob/fork', clone_url: 'file:///no/such/fork' } : this.repoJson();
    const head = { ref: 'patch-1', sha, repo };
    const baseJson = { ref: base, sha: baseSha, repo: this.repoJson() };
    return { number, title, body, state, merged, draft, user: userNamed(author), head, base: baseJson };
  }

  repoJson() {
    const [login, name] = this.name.split('/');
    const names = { full_name: this.name, name, owner: { login } };
    return { ...names, clone_url: this.repo.url, default_branch: 'main', private: this.isPrivate };
  }

  hasCommit(sha) {
    if (this.#commits.has(sha)) return true;
    const exists = /^[\da-f]{40}$/.test(sha) && this.repo.git('rev-list', '--no-walk', '--ignore-missing', sha) === sha;
    if (exists) this.#commits.add(sha);
    return exists;
  }
}
