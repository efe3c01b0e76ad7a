export { plugin as default } from "./plugin.ts"
export { type Mode, Support, support, type SupportOptions } from "./Support.ts"
