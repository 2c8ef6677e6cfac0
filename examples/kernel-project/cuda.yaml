# yaml-language-server: $schema=../../schemas/workflow.json
# Needs docker, podman or buildah, and the base image. Pull that first, or set `pull: true` for docker.build.
version: '1.0'
name: kernel-project-cuda
description: Builds a CUDA image for sm_89, and looks at what is in it

policy:
  actions:
    - type: docker.build
      image_tag_allowlist: ['kernel-project/*']
      allowed_base_images: ['nvidia/cuda:*']
      context_roots: [examples/kernel-project/images]
      allowed_build_args: [CUDA_ARCH]
      max_build_time_sec: 1800
      network: false
    - type: container.run
      allowed_images: ['kernel-project/*']
      allowed_commands: [cuobjdump]

prepare:
  - name: cuda
    action: docker.build
    params:
      context_path: examples/kernel-project/images/cuda
      image_tag: 'kernel-project/cuda:sm89'
      build_args: { CUDA_ARCH: sm_89 }

workflows:
  - name: image
    steps:
      - name: architecture
        type: deterministic
        action: container.run
        params: { image: 'kernel-project/cuda:sm89', command: [cuobjdump, --list-elf, /usr/local/bin/saxpy] }
        verification: { type: output_contains, value: sm_89 }
      - name: smoke
        type: deterministic
        dependsOn: [architecture]
        action: container.run
        params: { image: 'kernel-project/cuda:sm89' }
