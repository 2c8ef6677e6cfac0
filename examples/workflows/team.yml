name: drive team

on:
  issues:
    types: [labeled]
  workflow_dispatch:
    inputs:
      task:
        description: What to work on
      issue:
        description: Or the number of the issue to work on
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
  contents: write # the branch, the claim, and the ref of a parked run
  issues: write # ask on the issue
  pull-requests: write # the draft pull request
  actions: read # these three are for CI's result
  checks: read
  statuses: read

# A run claims its task, so new runs need not take turns. Only jobs that resume or retry the same run do.
concurrency:
  group: team-${{ !inputs.cancel && !inputs.answer && inputs.run || github.run_id }}

jobs:
  team:
    # This only saves starting a machine. The Action checks the label, and who added it.
    if: github.event_name != 'issues' || github.event.label.name == 'team'
    runs-on: ubuntu-latest
    timeout-minutes: 330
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
          workflow: shipped:team
          label: team
          # To wait for your CI, write ci=true, or name its file as in ciWorkflow=ci.yml.
          vars: |
            issue=${{ inputs.issue }}
            ci=false
          task: ${{ inputs.task }}
          run: ${{ inputs.run }}
          answer: ${{ inputs.answer }}
          question: ${{ inputs.question }}
          cancel: ${{ inputs.cancel }}
          reason: ${{ inputs.reason }}
          retry: ${{ inputs.retry }}
          from: ${{ inputs.from }}
          # Optional. With a GitHub App, the pull request's CI starts without an approval.
          app-client-id: ${{ vars.DRIVE_APP_CLIENT_ID }}
          app-private-key: ${{ secrets.DRIVE_APP_PRIVATE_KEY }}
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          slack-webhook: ${{ secrets.SLACK_WEBHOOK_URL }}
