import * as Tools from "@scion-mcp/tools"
import * as Stdio from "@scion-mcp/transport-stdio"
import { Effect, Schema } from "effect"
import { Tool, Toolkit } from "effect/ai"

const Greeter = Toolkit.make(
  Tool.make("greet", {
    description: "Greets someone by name.",
    parameters: Schema.Struct({ name: Schema.String }),
    success: Schema.String,
  }),
)

const greeter = Tools.plugin({
  name: "greeter",
  toolkit: Greeter,
  handlers: Effect.succeed(Greeter.of({ greet: ({ name }) => Effect.succeed(`Hello, ${name}!`) })),
})

await Effect.runPromise(Stdio.run({ name: "minimal", version: "1.0.0", plugins: [greeter] }))
