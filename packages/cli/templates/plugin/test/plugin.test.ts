import assert from "node:assert/strict"
import { test } from "node:test"

import * as Testing from "@scion-mcp/testing"

import plugin from "../src/index.ts"

test("it greets as it is configured to", async (t) => {
  const server = await Testing.start({ plugins: [plugin] })
  t.after(server.close)
  const client = await server.connect()
  assert.equal(await client.text("greet", { name: "Ada" }), "Hello, Ada!")

  await server.reload(plugin, { config: { greeting: "Hi" } })
  assert.equal(await client.text("greet", { name: "Ada" }), "Hi, Ada!")
})

for (const { name, run } of Testing.pluginContract(plugin)) test(name, run)
