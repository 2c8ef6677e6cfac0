name: drive

on:
  workflow_dispatch:
    inputs:
      task:
        description: What to work on. When empty, the planner chooses.
      run:
        description: The id of a run to resume, answer, cancel or retry
      answer:
        description: The answer to that run's question
      question:
        description: The number of the question that you are answering
      cancel:
        description: End that run
        type: boolean
      reason:
        description: Why you cancel it
      retry:
        description: Go on with that run after it has failed
        type: boolean
      from:
        description: A finished step that the retry does again

permissions:
  contents: write # the branch, and the ref of a parked run
  issues: write # announce a parked run
  pull-requests: write # the draft pull request

# New ticks take turns. A group keeps only its newest pending job, so each answer or cancel has a group of its own.
concurrency:
  group: drive-${{ inputs.cancel && github.run_id || inputs.answer && github.run_id || inputs.run || 'tick' }}

jobs:
  tick:
    runs-on: ubuntu-latest
    timeout-minutes: 200
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install bubblewrap, and let it make user namespaces
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      - uses: ./
        with:
          mode: drive
          task: ${{ inputs.task }}
          run: ${{ inputs.run }}
          answer: ${{ inputs.answer }}
          question: ${{ inputs.question }}
          cancel: ${{ inputs.cancel }}
          reason: ${{ inputs.reason }}
          retry: ${{ inputs.retry }}
          from: ${{ inputs.from }}
          # Optional. With a GitHub App, the pull request's own workflows start without an approval.
          app-client-id: ${{ vars.DRIVE_APP_CLIENT_ID || vars.DRIVE_APP_ID }}
          app-private-key: ${{ secrets.DRIVE_APP_PRIVATE_KEY }}
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          slack-webhook: ${{ secrets.SLACK_WEBHOOK_URL }}
