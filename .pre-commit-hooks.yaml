# Hooks for https://pre-commit.com. See docs/hooks-and-agents.md.
# They ask no model, unless `args` holds a --model, which wins because it comes later.
- id: review-swarm
  name: review-swarm
  description: Review the staged work.
  entry: review-swarm lens --staged --model none --partial
  language: node
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: review-swarm-commit-msg
  name: review-swarm
  description: Review the staged work together with its commit message.
  # The message file is the last argument, after the user's own.
  entry: bash -c 'exec review-swarm lens --staged --model none --partial "${@:1:$#-1}" --message "${!#}"' --
  language: node
  stages: [commit-msg]
  always_run: true
  minimum_pre_commit_version: 3.2.0

- id: review-swarm-pre-push
  name: review-swarm
  description: Review the branch that is being pushed, as its pull request will be.
  entry: bash -c 'exec review-swarm lens --head "${PRE_COMMIT_TO_REF:-${PRE_COMMIT_LOCAL_BRANCH:-HEAD}}" --model none --partial "$@"' --
  language: node
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
