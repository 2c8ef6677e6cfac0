ARG CUDA_VERSION=13.0.2
FROM nvidia/cuda:${CUDA_VERSION}-devel-ubuntu24.04

ARG CUDA_ARCH=sm_89
COPY saxpy.cu /src/
RUN nvcc -arch=${CUDA_ARCH} -o /usr/local/bin/saxpy /src/saxpy.cu
CMD ["/usr/local/bin/saxpy"]
