# yaml-language-server: $schema=../../schemas/workflow.json
# Paths are from the repository's root, because each sandbox is a clone of the whole repository.
version: '1.0'
name: kernel-project
description: Runs tests that need a built kernel and runnable fixtures, in two separate sandboxes

sandbox:
  workspace: per-step
  isolation: bubblewrap

prepare:
  - name: kernel
    command: >-
      cargo build --offline --locked --manifest-path examples/kernel-project/kernel/Cargo.toml
      --target-dir "$BUILD_DIR"
    inputs: ['examples/kernel-project/kernel/**']
    produces: ['$BUILD_DIR/debug/kerneld']
    exports: { KERNEL_BIN: '$BUILD_DIR/debug/kerneld' }
    network: false
  - name: fixtures
    action: fs.chmod
    params: { paths: 'examples/kernel-project/testdata/preflight/*-cli', mode: '+x' }

workflows:
  - name: test
    steps:
      - name: assess
        type: deterministic
        cwd: examples/kernel-project
        command: echo "in $PWD" && bash tests/run.sh
        network: false
      - name: verify
        type: deterministic
        dependsOn: [assess]
        cwd: examples/kernel-project
        command: echo "in $PWD" && bash tests/run.sh
        network: false
