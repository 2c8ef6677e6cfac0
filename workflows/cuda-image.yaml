# Builds a CUDA base image that two agents agree on, builds an application image on it, and smoke-tests that. It needs a
# model's key, and docker, podman or buildah. With a GPU, pass --var gpus=true.
version: '1.0'
name: cuda-image
vars:
  task: A base image for compiling CUDA C++ programs.
  arch: sm_89
  gpus: 'false'
swarm: { timeoutMs: 10800000 }

policy:
  actions:
    - fs.write
    - { type: web.fetch, allowed_domains: [hub.docker.com, docs.nvidia.com, pypi.org] }
    - type: docker.build
      image_tag_allowlist: ['cuda-image/base', 'cuda-image/app']
      allowed_base_images: ['nvidia/cuda:*']
      context_roots: [images/cuda]
      max_build_time_sec: 3600
      pull: true
    - { type: container.run, allowed_images: ['cuda-image/*'], allowed_commands: [cuobjdump, nvcc], allow_gpus: true }

agents:
  - name: proposer
    role: You design small, reproducible CUDA images.
  - name: critic
    differentFrom: proposer
    role: You check that each version exists, is pinned, and suits the others and the GPU architecture.

workflows:
  - name: image
    steps:
      - name: versions
        type: deterministic
        action: web.fetch
        params:
          { url: 'https://hub.docker.com/v2/namespaces/nvidia/repositories/cuda/tags?page_size=20&name=devel-ubuntu' }

      # The application is also the test, so it lies outside the agents' scope.
      - name: program
        type: deterministic
        dependsOn: [versions]
        action: fs.write
        params:
          path: images/cuda/app/smoke.cu
          content: |
            #include <cstdio>

            __global__ void square(int *values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }

            int main() {
              const int n = 64;
              int gpus = 0, *values;
              const cudaError_t found = cudaGetDeviceCount(&gpus);
              if (found != cudaSuccess || gpus == 0) {
                std::printf("compiled, not run: %s\n", cudaGetErrorString(found));
                return 0;
              }
              if (cudaMallocManaged(&values, n * sizeof *values)) return 1;
              square<<<1, n>>>(values);
              if (cudaGetLastError() || cudaDeviceSynchronize()) return 1;
              for (int i = 0; i < n; i++)
                if (values[i] != i * i) return 1;
              std::puts("ran on the GPU");
            }
      - name: dockerfile
        type: deterministic
        dependsOn: [program]
        action: fs.write
        params:
          path: images/cuda/app/Dockerfile
          content: |
            FROM cuda-image/base:latest
            COPY smoke.cu /src/
            RUN nvcc -arch={{arch}} -o /usr/local/bin/smoke /src/smoke.cu
            ENTRYPOINT ["/usr/local/bin/smoke"]

      - name: base
        type: deliberate
        dependsOn: [dockerfile]
        proposer: proposer
        critic: critic
        rounds: 4
        scope: [images/cuda/base]
        needs: [fs.write, docker.build]
        task: |
          {{task}}

          Write images/cuda/base/Dockerfile on a current nvidia/cuda image whose nvcc compiles for {{arch}}, and pin
          every version. Build it as cuda-image/base:latest, with cuda_arch set. Then build images/cuda/app, which is
          already written, as cuda-image/app:latest.

          The latest tags of nvidia/cuda:

          <tags>{{steps.versions.output}}</tags>

      # Whatever the plan built under this name, what is tested is the application above, on a base that this run built.
      - name: application
        type: deterministic
        dependsOn: [base]
        action: docker.build
        params: { context_path: images/cuda/app, image_tag: 'cuda-image/app:latest', cuda_arch: '{{arch}}' }
      - name: architecture
        type: deterministic
        dependsOn: [application]
        action: container.run
        params: { image: 'cuda-image/app:latest', command: [cuobjdump, --list-elf, /usr/local/bin/smoke] }
        verification: { type: output_contains, value: '{{arch}}' }
      - name: smoke
        type: deterministic
        dependsOn: [architecture]
        action: container.run
        params: { image: 'cuda-image/app:latest', gpus: '{{gpus}}' }
