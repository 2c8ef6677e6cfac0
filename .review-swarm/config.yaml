# yaml-language-server: $schema=../schemas/config.json
# The layers of src/, top first. A folder imports only the folders below it; what it needs from above is passed in.
boundaries:
  - from: [src/cli.ts, src/action.ts]
    deny: [src/cli.ts, src/action.ts]
    reason: An entry point runs as soon as it is imported
  - from: src/commands
    deny: ['src/*.ts']
    reason: Commands are called by the entry points, and know nothing of them
  - from: src/drive
    deny: ['src/*.ts', src/commands]
    reason: Drive is a library that commands call
  - from: src/github
    deny: ['src/*.ts', 'src/{commands,drive}']
    reason: What the GitHub client needs from a command or a run is passed in
  - from: src/report
    deny: ['src/*.ts', 'src/{commands,drive,github}']
    reason: Renderers are pure, and never call GitHub or run anything
  - from: src/review
    deny: ['src/*.ts', 'src/{commands,drive,github,report}']
    reason: A review gives plain data, and does not know where it is shown
  - from: src/config
    deny: ['src/*.ts', 'src/{commands,drive,github,report,review}']
    reason: Config is read before a review starts, and does not depend on one
  - from: src/probes
    deny: ['src/*.ts', 'src/{commands,drive,github,report,review,config}']
    reason: A probe is given what the config declares, and knows nothing of the review around it
  - from: src/models
    deny: ['src/*.ts', 'src/{commands,drive,github,report,review,config,probes}']
    reason: Providers know nothing of lenses, probes or config
  - from: src/syntax
    deny: ['src/*.ts', 'src/{commands,drive,github,report,review,config,probes,models}']
    reason: Syntax trees are facts, and what to make of them is decided above
  - from: src/git
    deny: ['src/*.ts', 'src/{commands,drive,github,report,review,config,probes,models,syntax}']
    reason: Reading git depends on nothing but the system layer
  - from: src/system
    deny: ['src/*.ts', 'src/{commands,drive,github,report,review,config,probes,models,syntax,git}']
    reason: The system layer knows nothing of the product

generated:
  - path: 'dist/**'
    from: ['src/**', package-lock.json, scripts/bundle.mjs]
