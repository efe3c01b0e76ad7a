export const host = "127.0.0.1"
export const port: number = Number(process.env.BENCH_PORT)
