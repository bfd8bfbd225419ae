# The MCP server over HTTP. See docs/reference/serving.md.
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN mkdir /packed && npm pack --silent --pack-destination /packed
RUN npm install --global --ignore-scripts --prefix /installed /packed/*.tgz

FROM node:22-bookworm-slim
# Rules ask git about the mounted project, which may belong to another user.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends git \
  && rm -rf /var/lib/apt/lists/* \
  && git config --system --add safe.directory /project \
  && install --directory --mode 1777 /state
COPY --from=build /installed /opt/constraint-engine
ENV PATH=/opt/constraint-engine/bin:$PATH XDG_STATE_HOME=/state CONSTRAINT_MONITOR_SSE_PORT=3849
USER node
WORKDIR /project
VOLUME /state
EXPOSE 3849
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.CONSTRAINT_MONITOR_SSE_PORT}/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["constraints", "mcp"]
CMD ["--http", "--host", "0.0.0.0"]
