# yaml-language-server: $schema=./node_modules/@scion-mcp/cli/scion.schema.json
name: "project-name"
version: "0.1.0"

plugins:
  - module: ./plugins/greeter.ts
    config:
      greeting: ${GREETING:-Hello}
