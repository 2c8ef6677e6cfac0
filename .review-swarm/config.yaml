# yaml-language-server: $schema=../schemas/config.json
boundaries:
  # The layers of src/, top first. A folder imports only the folders below it; what it needs from above is passed in.
  - from: src/action
    deny: [src/index.ts]
    reason: &layers A folder imports only the folders below it
  - from: src/cli
    deny: [src/index.ts, src/action]
    reason: *layers
  - from: src/library
    deny: [src/index.ts, 'src/{action,cli}']
    reason: *layers
  - from: src/drive
    deny: [src/index.ts, 'src/{action,cli,library}']
    reason: *layers
  - from: src/publish
    deny: [src/index.ts, 'src/{action,cli,library,drive}']
    reason: *layers
  - from: src/github
    deny: [src/index.ts, 'src/{action,cli,library,drive,publish}']
    reason: *layers
  - from: src/report
    deny: [src/index.ts, 'src/{action,cli,library,drive,publish,github}']
    reason: *layers
  - from: src/review
    deny: [src/index.ts, 'src/{action,cli,library,drive,publish,github,report}']
    reason: *layers
  - from: src/config
    deny: [src/index.ts, 'src/{action,cli,library,drive,publish,github,report,review}']
    reason: *layers
  - from: src/sandbox
    deny: [src/index.ts, 'src/{action,cli,library,drive,publish,github,report,review,config}']
    reason: *layers
  - from: src/probes
    deny: [src/index.ts, 'src/{action,cli,library,drive,publish,github,report,review,config,sandbox}']
    reason: *layers
  - from: src/models
    deny: [src/index.ts, 'src/{action,cli,library,drive,publish,github,report,review,config,sandbox,probes}']
    reason: *layers
  - from: src/languages
    deny: [src/index.ts, 'src/{action,cli,library,drive,publish,github,report,review,config,sandbox,probes,models}']
    reason: *layers
  - from: src/git
    deny:
      [
        src/index.ts,
        'src/{action,cli,library,drive,publish,github,report,review,config,sandbox,probes,models,languages}',
      ]
    reason: *layers
  - from: src/system
    deny:
      [
        src/index.ts,
        'src/{action,cli,library,drive,publish,github,report,review,config,sandbox,probes,models,languages,git}',
      ]
    reason: *layers

  # A folder is imported only through its entry.
  - from: [src, '!src/cli']
    deny: [src/cli, '!src/cli/index.ts']
    reason: &entries Import it through the index.ts of its folder
  - from: [src, '!src/library']
    deny: [src/library, '!src/library/index.ts']
    reason: *entries
  - from: [src, '!src/drive']
    deny: [src/drive, '!src/drive/index.ts']
    reason: *entries
  - from: [src, '!src/publish']
    deny: [src/publish, '!src/publish/index.ts']
    reason: *entries
  - from: [src, '!src/github']
    deny: [src/github, '!src/github/index.ts']
    reason: *entries
  - from: [src, '!src/report']
    deny: [src/report, '!src/report/index.ts']
    reason: *entries
  - from: [src, '!src/review']
    deny: [src/review, '!src/review/index.ts']
    reason: *entries
  - from: [src, '!src/config']
    deny: [src/config, '!src/config/index.ts', '!src/config/parsing.ts']
    reason: *entries
  - from: [src, '!src/sandbox']
    deny: [src/sandbox, '!src/sandbox/index.ts']
    reason: *entries
  - from: [src, '!src/probes']
    deny: [src/probes, '!src/probes/index.ts']
    reason: *entries
  - from: [src, '!src/models']
    deny: [src/models, '!src/models/index.ts']
    reason: *entries
  - from: [src, '!src/languages']
    deny: [src/languages, '!src/languages/index.ts']
    reason: *entries
  - from: [src, '!src/git']
    deny: [src/git, '!src/git/index.ts']
    reason: *entries
  - from: [src, '!src/system']
    deny: [src/system, '!src/system/index.ts']
    reason: *entries

  # The layers of drive, top first.
  - from: src/drive/serve
    deny: ['src/drive/{index,drive,status}.ts']
    reason: *layers
  - from: src/drive/export
    deny: ['src/drive/{index,drive,status}.ts', src/drive/serve]
    reason: *layers
  - from: src/drive/runner
    deny: ['src/drive/{index,drive,status}.ts', 'src/drive/{serve,export}']
    reason: *layers
  - from: src/drive/workflow
    deny: ['src/drive/{index,drive,status}.ts', 'src/drive/{serve,export,runner}']
    reason: *layers
  - from: src/drive/steps
    deny: ['src/drive/{index,drive,status}.ts', 'src/drive/{serve,export,runner,workflow}']
    reason: *layers
  - from: src/drive/workspace
    deny: ['src/drive/{index,drive,status}.ts', 'src/drive/{serve,export,runner,workflow,steps}']
    reason: *layers
  - from: src/drive/handover
    deny: ['src/drive/{index,drive,status}.ts', 'src/drive/{serve,export,runner,workflow,steps,workspace}']
    reason: *layers
  - from: src/drive/memory
    deny: ['src/drive/{index,drive,status}.ts', 'src/drive/{serve,export,runner,workflow,steps,workspace,handover}']
    reason: *layers
  - from: src/drive/project
    deny:
      ['src/drive/{index,drive,status}.ts', 'src/drive/{serve,export,runner,workflow,steps,workspace,handover,memory}']
    reason: *layers
  - from: src/drive/journal
    deny:
      [
        'src/drive/{index,drive,status}.ts',
        'src/drive/{serve,export,runner,workflow,steps,workspace,handover,memory,project}',
      ]
    reason: *layers
  - from: src/drive/schema
    deny:
      [
        'src/drive/{index,drive,status}.ts',
        'src/drive/{serve,export,runner,workflow,steps,workspace,handover,memory,project,journal}',
      ]
    reason: *layers
  - from: src/drive/guard
    deny:
      [
        'src/drive/{index,drive,status}.ts',
        'src/drive/{serve,export,runner,workflow,steps,workspace,handover,memory,project,journal,schema}',
      ]
    reason: *layers
  - from: src/drive/templates
    deny:
      [
        'src/drive/{index,drive,status}.ts',
        'src/drive/{serve,export,runner,workflow,steps,workspace,handover,memory,project,journal,schema,guard}',
      ]
    reason: *layers
  - from: src/drive/agents
    deny:
      [
        'src/drive/{index,drive,status}.ts',
        'src/drive/{serve,export,runner,workflow,steps,workspace,handover,memory,project,journal,schema,guard,templates}',
      ]
    reason: *layers
  - from: src/drive/actions
    deny:
      [
        'src/drive/{index,drive,status}.ts',
        'src/drive/{serve,export,runner,workflow,steps,workspace,handover,memory,project,journal,schema,guard,templates,agents}',
      ]
    reason: *layers

rules:
  structure/generated-edit: concern # The Action runs dist/, so a stale bundle ships old code.
  structure/import-cycle: concern

generated:
  - path: 'dist/**'
    from: ['src/**', package-lock.json, scripts/bundle.mjs]
