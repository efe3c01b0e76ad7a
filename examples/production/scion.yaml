name: board
version: "1.0.0"

plugins:
  - ./plugins/board.ts
  - module: "@scion-mcp/operations/rate-limit"
    config: { limit: 10, window: 1 hour, tools: [post_notice] }

auth:
  resource: https://${PUBLIC_HOST}/mcp
  issuer: ${ISSUER}
  scopes: [board]
  require:
    tools: { post_notice: ["board:write"] }

http:
  allowedHosts: ["${PUBLIC_HOST}"]

redis: ${REDIS_URL}

log: { format: json }
health: true
metrics:
  token: ${METRICS_TOKEN}
