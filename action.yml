name: review-swarm
description: Gate a pull request on maintainability, history and structure reviews whose evidence is checked
branding:
  icon: target
  color: red

inputs:
  github-token:
    description: Reads the pull request and its commits, and writes the comments and the status.
    default: ${{ github.token }}
  config-token:
    description: >-
      Reads the repositories that the config's `extends` names. A private one needs this, because the workflow's own token
      cannot read it. When empty, `REVIEW_SWARM_CONFIG_TOKEN` is used.
  anthropic-api-key:
    description: The key for `anthropic` models. When empty, `ANTHROPIC_API_KEY` is used.
  openai-api-key:
    description: The key for `openai` and `compatible` models. When empty, `OPENAI_API_KEY` is used.
  bedrock-api-key:
    description: A Bedrock API key for `bedrock` models. When empty, `AWS_BEARER_TOKEN_BEDROCK` is used, else the job's AWS credentials.
  slack-webhook:
    description: For `drive`, a Slack webhook that is told of a parked run. When empty, `SLACK_WEBHOOK_URL` is used.
  app-private-key:
    description: For `drive`, the private key of the GitHub App in `app-client-id`. When empty, `REVIEW_SWARM_APP_PRIVATE_KEY` is used.
  app-client-id:
    description: >-
      For `drive`, the client id of a GitHub App. Drive then makes the App's tokens as it needs them, and uses them in place
      of `github-token`. When empty, `REVIEW_SWARM_APP_CLIENT_ID` is used.
  model:
    description: >-
      `SPEC` or `LENS=SPEC`, one to a line or separated by commas. When empty, the config decides, else `auto`.
      `none` runs the probes alone. For `drive`, `SPEC` or `AGENT=SPEC`.
  effort:
    description: How hard the lenses' models think, from `low` to `max`, or `auto`. When empty, the config decides, else `high`.
  lenses:
    description: The lenses to run, one to a line or separated by commas. When empty, all in the base's config.
  pr:
    description: The number or URL of the pull request to review, for an event that names none. It is in this repository.
  mode:
    description: >-
      What the step does. `review` runs lenses, `aggregate` joins the results of other jobs, and `drive` runs a workflow.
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
    description: >-
      `true` puts everything in the verdict comment, with no lens comments and no inline comments. It stands for
      `comments: folded`, whatever the config says.
    default: 'false'
  pending:
    description: '`true` makes a job that runs only some `lenses` set the status to pending, for an `aggregate` job to settle.'
    default: 'false'
  import:
    description: Files of SARIF or rdjson from your linters, one on each line. What lies on changed lines joins the review.
  prove:
    description: >-
      `true` runs the change's tests in a sandbox, which takes bubblewrap. It is refused for a fork or Dependabot in a job
      that has secrets or a write token.
    default: 'false'
  workflow:
    description: For `drive`, the path of the workflow file in the checkout, or `shipped:NAME`. When empty, the tick, or for a labelled issue `shipped:team`.
  task:
    description: For `drive`, the value of the workflow's variable `task`. When empty, the `workflow_dispatch` input of the same name is used.
  vars:
    description: For `drive`, values for the workflow's variables, as `NAME=VALUE`, one to a line. With these, as with `task`, a run starts without waiting for earlier ones.
  label:
    description: For `drive` on the event `issues`, the label that starts a run. Whoever adds it must have write access. When empty, `team`.
  run:
    description: For `drive`, the id of a run to resume, answer, cancel or retry. When empty, the `workflow_dispatch` input of the same name is used.
  answer:
    description: For `drive`, the answer to the question of `run`. When empty, the `workflow_dispatch` input of the same name is used.
  question:
    description: For `drive`, the number of the question that `answer` is for. If another is open by now, the answer is refused. When empty, the `workflow_dispatch` input of the same name is used.
  cancel:
    description: For `drive`, `true` ends `run` as failed. When empty, the `workflow_dispatch` input of the same name is used.
  reason:
    description: For `drive`, why `run` is cancelled. When empty, the `workflow_dispatch` input of the same name is used.
  retry:
    description: For `drive`, `true` goes on with `run` after it has failed. When empty, the `workflow_dispatch` input of the same name is used.
  from:
    description: For `drive`, a step that `retry` does again, with those that depend on it. When empty, the `workflow_dispatch` input of the same name is used.

outputs:
  verdict:
    description: >-
      `passed`, `failed` or `error`; `pending` while a fork waits for a maintainer. Empty if the event called for no review.
      A run that could not start, or could not post its result, is `error`.
  report:
    description: The path of `report.json` under `RUNNER_TEMP`, with the transcripts and `report.html` beside it. Empty if no lens ran.
  status:
    description: For `drive`, `completed`, `parked`, `waiting` or `skipped`; or, with a failed step, `failed`, `interrupted` or `error`.
  run:
    description: For `drive`, the id of the run. Empty if none was started.
  pull-request:
    description: For `drive`, the URL of the pull request that the run opened, or of an earlier one for the same work.

runs:
  using: node24
  main: dist/action.js
