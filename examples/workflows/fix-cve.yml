name: fix-cve

on:
  workflow_dispatch:
    inputs:
      run:
        description: The id of a run to resume, answer or retry
      answer:
        description: The answer to that run's question
      question:
        description: The number of the question that you are answering
      retry:
        description: Try that run's failed bumps again
        type: boolean
  schedule:
    - cron: '43 4 * * 1'

permissions:
  contents: write # the branches, and the ref of a run that can go on
  issues: write # announce a bump that conflicts with the branch
  pull-requests: write # the draft pull requests

# Two runs at once could both open the same pull request.
concurrency:
  group: fix-cve

jobs:
  fix:
    runs-on: ubuntu-latest
    timeout-minutes: 200
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install bubblewrap, and let it make user namespaces
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      # If that repository is private, share it first, under its Settings > Actions > General > Access.
      - uses: OWNER/review-swarm@main
        with:
          mode: drive
          workflow: shipped:fix-cve
          # Keep one variable here: without any, the run waits until drive's earlier pull requests are closed.
          # To use a report that an earlier step has written, add the lines report=PATH and exitCode=CODE.
          vars: |
            limit=10
          # Optional. With a GitHub App, the pull requests' own workflows start without an approval.
          app-client-id: ${{ vars.DRIVE_APP_CLIENT_ID }}
          app-private-key: ${{ secrets.DRIVE_APP_PRIVATE_KEY }}
