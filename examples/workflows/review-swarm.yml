name: review-swarm

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  checks: read # tell a model which other checks have failed
  contents: read # fetch the commits; `write` also resolves the threads of fixed findings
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
      - uses: OWNER/review-swarm@main
        with:
          # This needs no key: only the probes run. To add a model, save one of the two secrets and delete the next
          # line, in every review-swarm workflow. From then on a missing key is an error, never a weaker pass.
          model: none
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
