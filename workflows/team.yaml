# A team of agents takes one task to a draft pull request. It asks until the task is clear, and builds nothing until a
# person has approved the plan. To change it, write a file that says `extends: shipped:team`.
version: '1.0'
name: team
vars:
  task: '' # what to do
  issue: '' # or the number of the issue that says so
  ci: 'false' # whether to wait for the repository's CI on the pushed commit
  ciWorkflow: '' # to wait for just one workflow, its file, such as ci.yml
swarm: { pattern: pipeline, timeoutMs: 18000000 }
sandbox: { workspace: per-step }
policy:
  actions: [github.issue.read, github.ci.result]

prepare:
  - name: dependencies
    usual: true

agents:
  - name: clarifier
    role: You find out whether a task is clear enough to plan, and ask about what is not.
  - name: planner
    role: You plan one task for this repository, and describe the work so that it can be checked.
  - name: critic
    differentFrom: planner
    role: You review a plan before anything is spent on it.
  - name: builder
    role: You implement one work package, in full, and nothing beyond it.

workflows:
  - name: team
    steps:
      - { name: task, type: task, text: '{{task}}', issue: '{{issue}}' }

      - name: clarify
        type: clarify
        agent: clarifier
        rounds: 3
        task: |
          {{steps.task.output}}

          Could an engineer who knows this repository do this task, and tell when it is done? Read the code first. Ask
          only what the repository cannot tell you, and only if the answer would change what is built.

      - { name: baseline, type: baseline }

      - name: plan
        agent: planner
        scope: [ops/NEXT.md]
        task: |
          Plan this task, as one pull request.

          {{steps.task.output}}

          What people answered when asked about it: <answers>{{steps.clarify.answers}}</answers>

          Change no code. Write ops/NEXT.md, in this form:

          ---
          title: One line, which becomes the pull request's title
          scope: [src/folder, tests/file.py]
          done:
            - a bash command that fails now, and passes once the work is done
          ---
          The objective: what is to be true afterwards, why, and what the answers decided. A person approves this text,
          and the builder is given nothing else.

          `scope` names every file and folder that may change, tests and docs included. It takes no patterns. CI
          workflows, keys and infrastructure cannot be in it. The repository's own tests are run besides `done`.
          The front matter is YAML, so quote a command that holds `: ` or ` #`, or write it as a block with `|`.
          The runner tries `done` before the work, and sends the package back unless one of its commands fails.
          If the task is done already, the front matter is the one line `nothing: WHY`.

          The runner has run the repository's tests already: <baseline>{{steps.baseline.output}}</baseline>

          If the base is red and your work makes those commands pass, add `mendsBase: true` to the front matter.

          Your last plan, if it was sent back: <plan>{{run.package}}</plan>

          {{run.memory}}

          Do not repeat a plan that failed, unless you change what made it fail. If you learn something that later runs
          should know, put it in your reply, on one line that starts with `REMEMBER:`. A person decides whether it is kept.

      - { name: gate, type: gate, onFailure: { backTo: plan, rounds: 3 } }
      - { name: precheck, type: precheck, onFailure: { backTo: plan, rounds: 3 } }

      - name: plan-review
        agent: critic
        readOnly: true
        task: |
          Check this work package against the repository, and against the task below it:

          {{steps.gate.output}}

          {{steps.task.output}}

          What people answered when asked about it: <answers>{{steps.clarify.answers}}</answers>

          What people said of earlier plans, which overrules the task: <changes>{{run.requests}}</changes>

          Is it what was asked for, and not done already? Does the scope hold all that must change, and little more? Would
          the commands fail today, and pass only if the objective is met? Run them. Object to what would waste the build,
          not to taste. Give your objections, and end with a line that holds only PLAN_APPROVED or PLAN_REJECTED.
        verification: { type: last_line, value: PLAN_APPROVED }
        onFailure: { backTo: plan, rounds: 3 }

      - name: approve
        type: ask
        question: "Build this plan?\n\n{{steps.gate.output}}"
        onFailure: { backTo: plan }

      - name: build
        agent: builder
        expectChange: true
        maxIterations: 2
        task: |
          {{steps.gate.output}}

          Implement this, with tests, following the repository's written rules. The runner then runs the commands and the
          repository's tests itself, and has the diff reviewed. Do not weaken a test to make it pass. If you cannot go on
          without a person, write your question in ops/NEEDS_HUMAN.md and stop. If you learn something that later runs
          should know, put it in your reply, on one line that starts with `REMEMBER:`. A person decides whether it is kept.

      - { name: verify, type: verify, onFailure: { backTo: build, rounds: 5 } }
      - { name: review, type: review, onFailure: { backTo: build, rounds: 5 } }
      - { name: deliver, type: deliver, closes: '{{issue}}' }

      # Nothing is pushed if another run has a pull request for the same work. CI has then not seen this run's commit.
      - name: pushed
        type: deterministic
        when: >-
          (!contains(fromJSON('["", "false", "no", "off", "0"]'), vars.ci) || vars.ciWorkflow)
          && delivery.branch && delivery.branch != format('drive/{0}', run.id)
        command: echo "CI cannot test this run's work. {{steps.deliver.output}}" >&2; exit 1
        prepare: []

      - name: ci
        type: wait
        when: >-
          (!contains(fromJSON('["", "false", "no", "off", "0"]'), vars.ci) || vars.ciWorkflow)
          && delivery.branch == format('drive/{0}', run.id)
        action: github.ci.result
        params: { commit: '{{delivery.commit}}', workflow: '{{ciWorkflow}}' }
        onTimeout: ask
        onFailure: { backTo: build, rounds: 5 }
