export { offer, offerFolder, type Options } from "./offer.ts"
export { plugin as default } from "./plugin.ts"
