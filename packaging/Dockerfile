# Only unpacks a release: docker build -t tickwise -f packaging/Dockerfile FOLDER
# FOLDER holds one archive and its .sha256. For `hunt`, add --build-arg BASE=node:24-slim.
ARG BASE=debian:13-slim
FROM $BASE
RUN --mount=type=bind,target=/release cd /release \
  && sha256sum --check tickwise-*-linux-x86_64.tar.gz.sha256 \
  && tar -xzf tickwise-*-linux-x86_64.tar.gz -C /usr/local --strip-components=1
USER 65534:65534
ENTRYPOINT ["tickwise"]
