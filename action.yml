name: review-swarm
description: Gate a pull request on maintainability, history and structure reviews whose evidence is checked
branding:
  icon: target
  color: red

inputs:
  github-token:
    description: Reads the pull request and its commits, and writes the comments and the status.
    default: ${{ github.token }}
  anthropic-api-key:
    description: The key for `anthropic` models. When empty, `ANTHROPIC_API_KEY` is used.
  openai-api-key:
    description: The key for `openai` and `compatible` models. When empty, `OPENAI_API_KEY` is used.
  model:
    description: >-
      `SPEC` or `LENS=SPEC`, one to a line or separated by commas. When empty, the config and the keys present decide.
      `none` runs the probes alone.
  lenses:
    description: The lenses to run, one to a line or separated by commas. When empty, all in the base's config.
  pr:
    description: The number or URL of the pull request to review, for an event that names none.
  mode:
    description: What the step does. `review` runs lenses, and `aggregate` joins the results of other jobs.
    default: review
  reports:
    description: For `aggregate`, the folders that hold the lenses' results, one to a line.
  forks:
    description: >-
      What a pull request from a fork or Dependabot gets before a maintainer comments `/review-swarm review`.
      `wait` posts the probes' findings and leaves the status pending, `probes` lets the probes decide it, and `review`
      spends the key at once.
    default: wait
  fold:
    description: '`true` puts everything in the verdict comment, with no lens comments and no inline comments.'
    default: 'false'

outputs:
  verdict:
    description: >-
      `passed`, `failed` or `error`; `pending` while a fork waits for a maintainer. Empty if the event called for no review.
  report:
    description: The path of `report.json`, with the transcripts beside it. Empty if the review could not run.

runs:
  using: node24
  main: dist/action.js
