# Build the package first. Any base with Node.js 20.19 or later on its PATH will do.
ARG BASE=node:22-alpine
FROM ${BASE}
WORKDIR /app
COPY standalone /app/watcher
USER 65532:65532
EXPOSE 3000
ENTRYPOINT ["node"]
CMD ["/app/watcher/main.cjs","/app/load"]
