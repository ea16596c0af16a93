# docker build -t mamkit .                        the CPU image
# docker build -t mamkit:cuda --target cuda .     run it with --gpus all

# It must hold the CUDA and cuDNN that the provider links; the build checks that.
ARG CUDA_IMAGE=nvidia/cuda:13.0.2-cudnn-runtime-ubuntu24.04
ARG NODE_IMAGE=node:26-bookworm-slim

# Both images start with tini, so that a signal stops mamkit even in the middle of a computation.

FROM ${NODE_IMAGE} AS build
WORKDIR /opt/mamkit
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts \
  && find node_modules/onnxruntime-node/bin -mindepth 3 -maxdepth 3 \
    ! -path "*/linux/$(node -p process.arch)" -exec rm -r {} + \
  && rm -r src

FROM ${CUDA_IMAGE} AS cuda
RUN apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates ffmpeg libatomic1 tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -m 1777 /cache /work \
  && ln -s /opt/mamkit/bin/mamkit.js /usr/local/bin/mamkit
COPY --from=build /usr/local/bin/node /usr/local/bin/node
COPY --from=build /opt/mamkit /opt/mamkit
RUN mamkit doctor --install-cuda
ENV MAMKIT_HOME=/cache HF_HOME=/cache/huggingface ORT_DISABLE_TELEMETRY=1
USER 1000:1000
WORKDIR /work
ENTRYPOINT ["tini", "--", "mamkit"]

FROM ${NODE_IMAGE} AS cpu
RUN apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates ffmpeg tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -m 1777 /cache /work \
  && ln -s /opt/mamkit/bin/mamkit.js /usr/local/bin/mamkit
COPY --from=build /opt/mamkit /opt/mamkit
ENV MAMKIT_HOME=/cache HF_HOME=/cache/huggingface ORT_DISABLE_TELEMETRY=1
USER 1000:1000
WORKDIR /work
ENTRYPOINT ["tini", "--", "mamkit"]
