import assert from "node:assert/strict"
import { test } from "node:test"

import * as Testing from "@scion-mcp/testing"

import greeter from "../plugins/greeter.ts"

const config = { greeting: "Hi" }

test("it has a tool, a resource and a prompt", async (t) => {
  const server = await Testing.start({ plugins: [{ plugin: greeter, config }] })
  t.after(server.close)
  const client = await server.connect()

  assert.equal(await client.text("greet", { name: "Ada" }), "Hi, Ada!")
  await assert.rejects(client.text("greet", { name: "" }), /name/)

  const [greeting] = await client.read("greeter://greeting")
  assert.equal(greeting.text, "Hi")

  const [message] = await client.prompt("welcome", { name: "Ada" })
  assert.match(message.content.text ?? "", /Greet Ada/)
})

for (const { name, run } of Testing.pluginContract(greeter, { config })) test(name, run)
