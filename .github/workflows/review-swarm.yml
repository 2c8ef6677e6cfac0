name: review-swarm

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:
  workflow_dispatch:
    inputs:
      pr:
        description: The number of the pull request to review
        required: true

permissions: {}

concurrency:
  group: review-swarm-${{ github.event.pull_request.number || inputs.pr || github.ref }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      issues: read
      pull-requests: write
      statuses: write
    steps:
      # This repository is the Action. It runs from the base, so that a change to the reviewer does not judge itself.
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.base_ref || github.event.merge_group.base_ref || github.event.repository.default_branch }}
          persist-credentials: false
      - uses: ./
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          pr: ${{ inputs.pr }}
