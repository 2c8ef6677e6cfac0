version: '1.0'
name: every-key
description: Uses every step type and key. It is checked, and only its preparations are run.
vars: { task, suite: unit }
swarm: { pattern: dag, timeoutMs: 600000, maxConcurrency: 2, channel: wf-shop }
errorHandling: { strategy: retry, maxRetries: 1, retryDelayMs: 10 }
sandbox: { workspace: per-step, isolation: none, env: { MODE: ci, NPM_TOKEN: }, readable: [~/.cargo] }
policy: policy.yaml
trajectories: { enabled: true }
prepare:
  - name: tool
    command: echo "$FLAVOUR" > "$BUILD_DIR/tool"
    inputs: ['*.sh']
    produces: ['$BUILD_DIR/tool']
    exports: { TOOL: '$BUILD_DIR/tool' }
    env: { FLAVOUR: plain }
    network: true
    timeoutMs: 60000
  - { name: modes, action: fs.chmod, params: { paths: '*.sh', mode: '+x' } }
agents:
  - { name: builder, model: 'command:agent.sh', role: Builds one work package, preset: worker }
  - { name: checker, model: auto, preset: reviewer, differentFrom: builder }
  - { name: lead, cli: claude, preset: lead, constraints: { model: some-model, timeoutMs: 60000 } }
  - { name: second, model: 'codex:some-model', preset: analyst }
  - { name: third, model: 'opencode:some-provider/some-model' }
  - { name: fourth, model: 'compatible:some-model' }
workflows:
  - name: every-step
    description: One step of each type
    steps:
      - name: history
        type: deterministic
        command: git log --oneline -5
        failOnError: false
        terminalSuccessExitCodes: [78]
        timeoutMs: 60000
        retries: 2
        cwd: .
        env: [CI]
        network: true
        prepare: []
        runs-on: [self-hosted, linux]
        verification: { type: exit_code, value: 0 }
      - name: plan
        agent: builder
        dependsOn: history
        task: '{{task}}, after {{steps.history.output}}'
        scope: [ops]
        maxIterations: 3
        expectChange: true
        verification: { type: file_exists, value: ops/PLAN.md }
      - { name: gate, type: gate, file: ops/PLAN.md, dependsOn: [plan] }
      - name: agree
        type: deliberate
        dependsOn: [gate]
        proposer: builder
        critic: checker
        task: Write the notes
        rounds: 2
        scope: [docs]
        needs: [fs.write]
        verification: { type: output_contains, value: fs.write }
      - name: look
        type: agent
        agent: checker
        dependsOn: [agree]
        task: Look it over
        readOnly: true
        verification: { type: last_line, value: FINE }
      - name: verify
        type: verify
        dependsOn: [look]
        commands: ['sh test.sh']
        verification: { type: custom, value: 'sh test.sh {{suite}}' }
        onFailure: { backTo: plan, rounds: 2 }
      - { name: review, type: review, dependsOn: [verify], lenses: [history, structure], model: none }
      - { name: ask, type: ask, dependsOn: [review], question: Ship it? }
      - { name: deliver, type: deliver, dependsOn: [ask] }
  # A check holds every workflow to the policy. Only the chosen one needs its engine and keys.
  - name: every-action
    steps:
      - { name: write, type: deterministic, action: fs.write, params: { path: a, content: one } }
      - { name: append, type: deterministic, action: fs.append, params: { path: a, content: two } }
      - { name: move, type: deterministic, action: fs.move, params: { from: a, to: b, overwrite: true } }
      - { name: replace, type: deterministic, action: fs.replace, params: { path: b, find: o, replace: u, all: true } }
      - { name: chmod, type: deterministic, action: fs.chmod, params: { paths: [b], mode: go-w } }
      - name: clone
        type: deterministic
        action: git.clone
        params: { url: 'https://git.example.invalid/acme/sdk', path: sdk, ref: v1 }
      - name: image
        type: deterministic
        action: docker.build
        params:
          image_tag: acme/app:1.0
          context_path: images/app
          dockerfile_path: images/Dockerfile
          build_args: { ACME_MODE: fast }
          cuda_arch: sm_89
          no_cache: true
      - name: container
        type: deterministic
        action: container.run
        params:
          image: acme/app:1.0
          command: [cat, /etc/os-release]
          env: { MODE: ci }
          gpus: true
          wait_for_health: true
          timeout_sec: 30
      - name: fetch
        type: deterministic
        action: web.fetch
        params: { url: 'https://docs.example.invalid/tags', save_to: tags.json }
      - { name: search, type: deterministic, action: web.search, params: { query: base images, max_results: 3 } }
      - { name: migrate, type: deterministic, action: acme.migrate, params: { version: 7, schema: db/schema.sql } }
      - { name: stop, type: deterministic, action: job.stop, params: { reason: All done, status: completed } }
