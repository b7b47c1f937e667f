# Both bases need the same Python at the same path. The first also needs a C compiler, for the
# engine's fast modules.
ARG BUILD_BASE=python:3.13-trixie
ARG RUN_BASE=python:3.13-slim-trixie

FROM ${BUILD_BASE} AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY deploy/build_hook.py deploy/constraints.txt deploy/
COPY engine engine
COPY service service
RUN python -m venv /opt/deathdeck \
    && /opt/deathdeck/bin/pip install --no-cache-dir --constraint deploy/constraints.txt .

FROM ${RUN_BASE}
COPY --from=build /opt/deathdeck /opt/deathdeck
# Listening beyond loopback makes keys required.
ENV PATH="/opt/deathdeck/bin:$PATH" \
    DEATHDECK_HOST=0.0.0.0 \
    DEATHDECK_PORT=8000
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8000
# For the API. A worker has no port, so turn this off for it.
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client, os; api = http.client.HTTPConnection('127.0.0.1', int(os.environ['DEATHDECK_PORT'])); api.request('GET', '/healthz'); raise SystemExit(api.getresponse().status != 200)"]
ENTRYPOINT ["deathdeck"]
CMD ["api"]
