import { serve } from "@hono/node-server"

import { host, port } from "./address.ts"

export const serveFetch = (fetch: (request: Request) => Promise<Response>): void =>
  void serve({ fetch: (request) => fetch(request), hostname: host, port })
