# Runs each change's tests in a sandbox, those of forks and Dependabot too. It posts nothing: require its check, `prove`,
# beside the status `review-swarm`. It runs strangers' code, so never give it a secret or a write permission.
name: review-swarm prove

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read
  issues: read
  pull-requests: read

concurrency:
  group: review-swarm-prove-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  prove:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - name: Install bubblewrap, and let it make user namespaces
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      # Put the tools that your tests need on PATH here, such as pnpm, uv or a version of Node. Do not install the
      # project's dependencies: the Action fetches the change, and installs them in the sandbox. If a step needs a
      # checkout, give that `persist-credentials: false`.
      - uses: OWNER/review-swarm@main
        with:
          prove: true
          lenses: maintainability # the lens that runs the tests
          model: none
