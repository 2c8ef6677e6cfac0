# Obeys `/review-swarm` commands, and reviews pull requests from forks and Dependabot. GitHub runs it from the default
# branch with the secrets, so never add a step that checks out the pull request or downloads its artifacts.
# A reply to an inline comment is the exception: GitHub then runs this file as the pull request has it, and gives a fork
# no secrets and a read-only token. So a fork's replies are skipped here, and its next review reads their dismissals.
name: review-swarm follow-up

on:
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]
  workflow_run:
    workflows: [review-swarm] # the `name` of the workflow that runs on pull_request
    types: [completed]

permissions: {}

jobs:
  review:
    # A reply shows this job among the pull request's checks, where it must not pass for the gate's own.
    name: follow-up
    # This only saves starting a runner. The Action makes the checks that count.
    if: >-
      (contains(github.event.comment.body, '/review-swarm') && !startsWith(github.event.comment.body, '<!-- swarm-') &&
      (github.event.issue.pull_request || github.event.pull_request.head.repo.full_name == github.repository)) ||
      (github.event.workflow_run.event == 'pull_request' &&
      (github.event.workflow_run.head_repository.full_name != github.repository ||
      github.event.workflow_run.actor.login == 'dependabot[bot]'))
    # Each comment has a group of its own, so that it never cancels a review or takes another's place in a queue.
    concurrency:
      group: >-
        review-swarm-follow-up-${{ github.event_name }}-${{ github.event.comment.id ||
        format('{0}:{1}', github.event.workflow_run.head_repository.full_name, github.event.workflow_run.head_branch) }}
      cancel-in-progress: true
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      checks: read
      contents: read
      issues: read
      pull-requests: write
      statuses: write
    steps:
      - uses: OWNER/review-swarm@main
        with:
          # This needs no key: only the probes run. To add a model, save one of the two secrets and delete the next
          # line, in every review-swarm workflow. From then on a missing key is an error, never a weaker pass.
          model: none
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          forks: wait # or probes, or review
