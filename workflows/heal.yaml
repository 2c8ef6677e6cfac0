# Modernizes one legacy module without changing what it does, and opens a draft pull request:
#   review-swarm drive run shipped:heal --var module=lib/old.js
version: '1.0'
name: heal
vars:
  module: # A file or a folder, from the repository's root.
  tests: tests/characterization
swarm: { pattern: pipeline, timeoutMs: 10800000 }
sandbox: { workspace: per-step, env: { PYTHONDONTWRITEBYTECODE: '1' } }

prepare:
  - name: dependencies
    usual: true

agents:
  - name: archaeologist
    role: You find out what old code really does, and who relies on it.
  - name: tester
    role: You write characterization tests, which record what code does today, right or wrong.
  - name: builder
    role: You make one small change to old code, and leave the rest as it is.

workflows:
  - name: heal
    steps:
      - { name: baseline, type: baseline, acceptRed: true }

      - name: archaeology
        agent: archaeologist
        readOnly: true
        task: |
          Study {{module}}. Read it, its callers and its history, and run it to check what you believe. Change nothing.

          - summary: what it does and who uses it, in two or three sentences.
          - quirks: each surprising behaviour that a caller may rely on, with an example that you ran.
          - isolate: changes that part its logic from globals, the clock, files or the network, or split a tangled
            function. Give none if none is needed.
          - modernize: changes that then bring it up to date, for the language versions that the repository supports.

          Each change is made by itself, in your order, and may be undone, so it should make sense without the others.
          It can touch only {{module}}, and must keep the public interface and every behaviour, quirks included.
        output:
          type: object
          required: [summary, quirks, isolate, modernize]
          properties:
            summary: { type: string }
            quirks:
              type: array
              maxItems: 20
              items:
                {
                  type: object,
                  required: [title, example],
                  properties: { title: &text { type: string }, example: *text },
                }
            isolate:
              type: array
              maxItems: 3
              items: &change { type: object, required: [title, how], properties: { title: *text, how: *text } }
            modernize: { type: array, minItems: 1, maxItems: 5, items: *change }

      - name: stabilize
        agent: tester
        scope: ['{{tests}}']
        maxIterations: 2
        task: |
          Write characterization tests for {{module}}, in the folder {{tests}}. Change nothing outside that folder.
          {{steps.archaeology.json.summary}}

          Assert what the code does today, even where that is wrong. Cover every branch and error, and each of these
          quirks: {{steps.archaeology.json.quirks}}

          The code will be rewritten and the tests frozen, so call only its public interface, from inside the tests. Do
          not read its source in a test, or depend on the date, the time zone, chance or the network. The runner will
          break the code in small ways, and your tests must notice. The repository's own test command is run at the end,
          so your files must not make it fail.

          - command: one bash command, run from the repository's root, that finds the tests by folder or pattern. Use
            the repository's test runner if it is pytest, Jest, Vitest or Mocha, and else the language's own: unittest,
            `node --test`, `go test` or `cargo test`. Install nothing. If the repository has quick tests of the module
            or its callers that pass, run those too.
          - removals: up to three quirks that are plainly bugs, if there are any. A person is asked about each. Pin each
            in a `file` of its own (give its path from the repository's root), so that every other test would still
            pass with it fixed. The `title` names the fix, as in "Reject a negative count". In `why`, say what happens
            today, what should happen instead, and who could be hurt by that.
        output:
          type: object
          required: [command, removals]
          properties:
            command: *text
            removals:
              type: array
              maxItems: 3
              items:
                { type: object, required: [title, file, why], properties: { title: *text, file: *text, why: *text } }

      - name: break
        type: mutate
        files: '{{module}}'
        commandFrom: '{{steps.stabilize.json.command}}'
        onFailure: { backTo: stabilize, rounds: 3 }

      - name: freeze
        type: freeze
        paths: '{{tests}}'
        commandFrom: '{{steps.stabilize.json.command}}'
        onFailure: { backTo: stabilize, rounds: 3 }

      - name: isolate
        agent: builder
        forEach: steps.archaeology.json.isolate
        onItemFailure: undo
        scope: ['{{module}}']
        expectChange: true
        task: &keep |
          Make this one change to {{module}}, and touch no other file: {{item.title}}
          {{item.how}}

          Keep the public interface and every behaviour, these quirks included: {{steps.archaeology.json.quirks}}

          Run `{{steps.stabilize.json.command}}` before you finish. Those tests are frozen. The runner runs them too,
          and undoes your change if one fails.

      - name: modernize
        agent: builder
        forEach: steps.archaeology.json.modernize
        onItemFailure: undo
        scope: ['{{module}}']
        expectChange: true
        task: *keep

      - name: ask-quirks
        type: thaw
        offers: '{{steps.stabilize.json.removals}}'

      - name: remove-quirks
        agent: builder
        forEach: steps.ask-quirks.json.approved
        onItemFailure: undo
        scope: ['{{module}}']
        retires: '{{item.file}}'
        expectChange: true
        task: |
          A person has agreed to remove a quirk from {{module}}, in this way: {{item.title}}
          {{item.why}}

          Do that, change no other behaviour, and touch no other file. Then run `{{steps.stabilize.json.command}}`.
          Tests in {{item.file}} should now fail: leave that file, for the runner deletes it. Every other test must
          pass, or your change is undone.

      # The frozen tests, and the repository's own if it has any, on a fresh checkout.
      - { name: validate, type: verify }

      - name: break-again
        type: mutate
        files: '{{module}}'
        commandFrom: '{{steps.stabilize.json.command}}'
        minNoticed: 50 # Shows that the tests still reach the code. They cannot be improved any more.

      - name: report
        type: report
        sections:
          - { title: Archaeology, show: '{{steps.archaeology.json.summary}}' }
          - { title: Quirks that callers may rely on, show: '{{steps.archaeology.json.quirks}}' }
          - { title: Stabilize, show: ['{{steps.break.output}}', '{{steps.freeze.output}}'] }
          - { title: Isolate, show: '{{steps.isolate.json}}' }
          - { title: Modernize, show: '{{steps.modernize.json}}' }
          - { title: Removing quirks, show: ['{{steps.ask-quirks.json.decisions}}', '{{steps.remove-quirks.json}}'] }
          - { title: Validate, show: ['The frozen tests pass on a fresh checkout.', '{{steps.break-again.output}}'] }

      - name: deliver
        type: deliver
        title: Heal {{module}}
        body: Characterization tests for {{module}}, in {{tests}}, and the changes that passed them.
        key: heal {{module}}
