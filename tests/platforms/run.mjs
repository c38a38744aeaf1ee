// Runs the WebAssembly build of this crate: node run.mjs FILE.wasm
import { readFileSync } from "node:fs";

/** @type {(start: number, length: number) => void} */
const print = (start, length) =>
  console.log(Buffer.from(instance.exports.memory.buffer, start, length).toString());
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { print } });
process.exitCode = instance.exports.main(0, 0);
