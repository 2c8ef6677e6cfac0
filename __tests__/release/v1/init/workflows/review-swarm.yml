name: review-swarm

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read # fetch the commits
  issues: read # check what a change says about an issue
  pull-requests: write # the comments
  statuses: write # the status

concurrency:
  group: review-swarm-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: acme/review-swarm@main
        with:
          model: "anthropic:claude-sonnet-5-6"
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
