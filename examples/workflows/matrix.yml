# One job for each lens, and one that joins their results. Require the status `review-swarm`, not a job.
# On GitHub Enterprise Server, change the two artifact steps as docs/scale-out.md says.
name: review-swarm

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read
  issues: read
  pull-requests: write
  statuses: write

concurrency:
  group: review-swarm-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  lens:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        # Every lens in the base branch's config. One that is missing here makes the verdict `error`.
        lens: [maintainability, history, structure]
    steps:
      - id: review
        uses: OWNER/review-swarm@main
        with:
          lenses: ${{ matrix.lens }}
          pending: true # takes down an earlier pass on this commit, even when this job alone is run again
          # This needs no key: only the probes run. To add a model, save one of the two secrets and delete the next
          # line, in every review-swarm workflow. From then on a missing key is an error, never a weaker pass.
          model: none
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
      # A job with no report still uploads something, which replaces the result of its earlier attempt.
      - name: Collect the result
        if: always()
        env:
          REPORT: ${{ steps.review.outputs.report }}
        run: |
          mkdir result
          if [ -n "$REPORT" ]; then cp "$(dirname "$REPORT")"/* result; else echo 'No report.' > result/none.txt; fi
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: review-swarm-${{ matrix.lens }}
          path: result
          overwrite: true

  verdict:
    needs: lens
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: review-swarm-*
          path: results
      - uses: OWNER/review-swarm@main
        if: always()
        with:
          mode: aggregate
          reports: results
