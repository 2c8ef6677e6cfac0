#include <cstdio>

__global__ void saxpy(float a, const float *x, float *y) { y[threadIdx.x] += a * x[threadIdx.x]; }

int main() {
  const int n = 256;
  int gpus = 0;
  const cudaError_t found = cudaGetDeviceCount(&gpus);
  if (found != cudaSuccess || gpus == 0) {
    std::printf("compiled, not run: %s\n", cudaGetErrorString(found));
    return 0;
  }

  float *x, *y;
  if (cudaMallocManaged(&x, n * sizeof *x) || cudaMallocManaged(&y, n * sizeof *y)) return 1;
  for (int i = 0; i < n; i++) x[i] = i, y[i] = 1;
  saxpy<<<1, n>>>(2, x, y);
  if (cudaGetLastError() || cudaDeviceSynchronize()) return 1;
  for (int i = 0; i < n; i++)
    if (y[i] != 2 * i + 1) return 1;
  std::puts("ran on the GPU");
}
