# Fixes vulnerable npm packages, with one draft pull request for each. It needs no model.
version: '1.0'
name: fix-cve
vars:
  report: '' # the JSON of npm audit or OSV-Scanner; with none, npm audit is run
  exitCode: '' # of the scanner that wrote the report
  limit: 10 # the most packages to bump in one run
  # The step `fix` gives these to the workflow `bump`.
  package:
  affected:
  to:
  title:
  body:
sandbox: { workspace: per-step, env: [npm_config_registry, NPM_CONFIG_REGISTRY] }
policy: { actions: [deps.audit, deps.bump] }

prepare:
  - { name: dependencies, usual: true }

workflows:
  - name: fix-cve
    dryRun: audit
    steps:
      - name: audit
        type: deterministic
        action: deps.audit
        params: { report: '{{report}}', exit_code: '{{exitCode}}', limit: '{{limit}}' }
        prepare: []
        timeoutMs: 900000

      - name: fix
        type: run
        dependsOn: [audit]
        forEach: steps.audit.json.fixes
        onItemFailure: continue
        workflow: bump
        title: '{{item.title}}'
        vars:
          package: '{{item.package}}'
          affected: '{{item.affected}}'
          to: '{{item.to}}'
          title: '{{item.title}}'
          body: '{{item.body}}'

  - name: bump
    steps:
      - name: bump
        type: deterministic
        action: deps.bump
        params: { package: '{{package}}', affected: '{{affected}}', to: '{{to}}' }
        prepare: []
        timeoutMs: 900000

      - { name: verify, type: verify, dependsOn: [bump] }

      # A step between `verify` and `deliver` runs again after a merge, which can bring in another affected copy.
      - name: recheck
        type: deterministic
        dependsOn: [verify]
        action: deps.bump
        params: { package: '{{package}}', affected: '{{affected}}', check_only: true }
        prepare: []

      - name: deliver
        type: deliver
        dependsOn: [recheck]
        key: bump {{package}} to {{to}}
        title: '{{title}}'
        body: |
          {{body}}

          {{steps.bump.output}}
