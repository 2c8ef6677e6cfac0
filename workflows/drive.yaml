# One tick: choose a piece of work, build it, check it, and open a draft pull request. It fits any repository as it is.
# To change the prompts, the rounds or the preparation, write a file that says `extends: shipped:drive`.
version: '1.0'
name: drive
vars:
  task: ''
swarm: { timeoutMs: 10800000 }
sandbox: { workspace: per-step }

prepare:
  - name: dependencies
    usual: true

agents:
  - name: planner
    role: You choose the next piece of work for this repository, and describe it so that it can be checked.
  - name: critic
    differentFrom: planner
    role: You review a plan before anything is spent on it.
  - name: builder
    role: You implement one work package, in full, and nothing beyond it.

workflows:
  - name: tick
    steps:
      - name: baseline
        type: baseline

      - name: assess
        agent: planner
        dependsOn: [baseline]
        scope: [ops/NEXT.md]
        task: |
          Choose one piece of work, small enough for one pull request. If a task is given here, it is that one:

          <task>{{task}}</task>

          Otherwise read the repository's own plans, rules and recent history, and choose what matters most. Change no
          code. Write ops/NEXT.md, in this form:

          ---
          title: One line, which becomes the pull request's title
          scope: [src/folder, tests/file.py]
          done:
            - a bash command that fails now, and passes once the work is done
          ---
          The objective: what is to be true afterwards, why, and whatever the builder should know.

          `scope` names every file and folder that may change, tests and docs included. It takes no patterns. CI
          workflows, keys and infrastructure cannot be in it. The repository's own tests are run besides `done`.
          The runner tries `done` before the work, and sends the package back unless one of its commands fails.

          The runner has run the repository's tests already:

          <baseline>{{steps.baseline.output}}</baseline>

          If the base is red and your work makes those commands pass, add `mendsBase: true` to the front matter. With no
          task given, that is the work to choose. Without that line, a person is asked before anything is built.

          {{run.memory}}

          With no task given, do not choose work that another run is doing or has delivered. Do not repeat a plan that
          failed, unless you change what made it fail. If you learn something that later runs should know, put it in your
          reply, on one line that starts with `REMEMBER:`. A person decides whether it is kept.

          If nothing is worth doing, the front matter is the one line `nothing: WHY`. If only a person can decide, write
          your question in ops/NEEDS_HUMAN.md instead.

      - name: gate
        type: gate
        dependsOn: [assess]
        onFailure: { backTo: assess, rounds: 3 }

      - name: precheck
        type: precheck
        dependsOn: [gate]
        onFailure: { backTo: assess, rounds: 3 }

      - name: plan-review
        agent: critic
        dependsOn: [precheck]
        readOnly: true
        task: |
          Check this work package against the repository:

          {{steps.gate.output}}

          The task that was given, if any: <task>{{task}}</task>

          Is it what was asked for, and not done already? Does the scope hold all that must change, and little more? Would
          the commands fail today, and pass only if the objective is met? Run them. Object to what would waste the build,
          not to taste. Give your objections, and end with a line that holds only PLAN_APPROVED or PLAN_REJECTED.
        verification: { type: last_line, value: PLAN_APPROVED }
        onFailure: { backTo: assess, rounds: 3 }

      - name: build
        agent: builder
        dependsOn: [plan-review]
        expectChange: true
        maxIterations: 2
        task: |
          {{steps.gate.output}}

          Implement this, with tests, following the repository's written rules. The runner then runs the commands and the
          repository's tests itself, and has the diff reviewed. Do not weaken a test to make it pass. If you cannot go on
          without a person, write your question in ops/NEEDS_HUMAN.md and stop. If you learn something that later runs
          should know, put it in your reply, on one line that starts with `REMEMBER:`. A person decides whether it is kept.

      - name: verify
        type: verify
        dependsOn: [build]
        onFailure: { backTo: build, rounds: 3 }

      - name: review
        type: review
        dependsOn: [verify]
        onFailure: { backTo: build, rounds: 3 }

      - name: deliver
        type: deliver
        dependsOn: [review]
