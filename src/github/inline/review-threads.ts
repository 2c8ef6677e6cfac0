import type { Speaker } from './list-inline.js';

export interface ReviewThread {
  id: string;
  isResolved: boolean;
  resolvedBy: { login: string } | null;
}

interface ThreadPage {
  nodes: (ReviewThread & { comments: { nodes: { fullDatabaseId: string | null }[] } })[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

const THREADS = `query ($owner: String!, $repo: String!, $pr: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $pr) {
      reviewThreads(first: 100, after: $after) {
        nodes { id isResolved resolvedBy { login } comments(first: 1) { nodes { fullDatabaseId } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

/** By the id of the comment that starts each. Only GraphQL knows threads. */
export async function listThreads({ github, pr }: Speaker): Promise<Map<number, ReviewThread>> {
  const purpose = { to: `read the review threads of #${pr}`, needs: 'pull-requests: read' };
  const threads = new Map<number, ReviewThread>();
  let after: string | null = null;
  do {
    const variables: Record<string, unknown> = { ...github.at, pr, after };
    const { repository } = await github.call(purpose, (api) =>
      api.graphql<{ repository: { pullRequest: { reviewThreads: ThreadPage } } }>(THREADS, variables),
    );
    const { nodes, pageInfo }: ThreadPage = repository.pullRequest.reviewThreads;
    for (const { comments, ...thread } of nodes) threads.set(Number(comments.nodes[0]?.fullDatabaseId), thread);
    after = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  } while (after !== null);
  return threads;
}

export async function setResolved({ github, pr }: Speaker, { id }: ReviewThread, resolved: boolean): Promise<void> {
  const verb = resolved ? 'resolve' : 'unresolve';
  const mutation = `mutation ($id: ID!) { ${verb}ReviewThread(input: { threadId: $id }) { thread { id } } }`;
  await github.call({ to: `${verb} a thread on #${pr}`, needs: 'contents: write' }, (api) =>
    api.graphql(mutation, { id }),
  );
}
