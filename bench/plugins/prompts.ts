import { Plugin } from "@scion-mcp/core"
import * as Prompts from "@scion-mcp/prompts"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

const candidates = Array.from({ length: 100 }, (_, index) => `candidate-${index}`)

export default Plugin.make({
  name: "prompts",
  apply: () =>
    Prompts.offer({
      name: "review",
      parameters: { text: Schema.String },
      content: ({ text }) => Effect.succeed(`Review this: ${text}`),
      completion: { text: (count: string) => Effect.succeed(candidates.slice(0, Number(count))) },
    }),
})
