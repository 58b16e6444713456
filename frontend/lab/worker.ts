// The Web Worker: loads Pyodide and the kit, and then answers the page's requests.

import type { loadPyodide as load } from "pyodide";
import type { FromWorker } from "./types";

declare const loadPyodide: typeof load;
declare function importScripts(url: string): void;

const SIGINT = 2;
const SIGNAL_MS = 20;
const ALIVE_MS = 500;
const tell = (message: FromWorker) => postMessage(message);

// Streaming fails on hosts that serve .wasm under the wrong type, as some LMSs do.
const streaming = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (source, imports) => {
  const { body } = await source;
  return streaming(
    new Response(body, { headers: { "Content-Type": "application/wasm" } }),
    imports,
  );
};

/** Python polls this for signals. With no special headers there is no shared memory to use. */
function regularSignal(): Int32Array {
  let [polls, signalled, told] = [0, 0, 0];
  const clock = {
    get 0() {
      if (++polls % 32 || performance.now() - signalled < SIGNAL_MS) return 0;
      signalled = performance.now();
      if (signalled - told > ALIVE_MS) {
        told = signalled;
        tell({ kind: "alive" });
      }
      return SIGINT;
    },
    set 0(_) {},
  };
  return clock as unknown as Int32Array;
}

async function start(indexURL: string, kitURL: string): Promise<void> {
  tell({ kind: "loading", step: 1, text: "Downloading Python" });
  importScripts(`${indexURL}pyodide.js`);
  const [python, kit] = await Promise.all([
    loadPyodide({ indexURL, env: { PYTHONHASHSEED: "0" }, args: ["-B"] }),
    fetch(kitURL).then((response) => response.arrayBuffer()),
  ]);
  tell({ kind: "loading", step: 2, text: "Loading the checks" });
  python.unpackArchive(kit, "zip", { extractDir: "/kit" });
  const memory = (): number =>
    (python as unknown as { _module: { HEAP8: Int8Array } })._module.HEAP8.length;
  const begin = python.runPython(
    "import sys; sys.path.append('/kit'); from autograder.student.browser.api import start; start",
  );
  const answer: (request: string) => string = begin(memory);
  python.setInterruptBuffer(regularSignal());
  self.onmessage = ({ data }) => {
    try {
      tell({ kind: "answer", json: answer(data), memory: memory() });
    } catch (error) {
      tell({ kind: "broken", text: String(error) });
    }
  };
  tell({ kind: "ready" });
}

self.onmessage = ({ data }) => {
  // Pyodide avoids a fault in Safari on an iPad only if it finds that name here (its issue 5670).
  if (data.isIPad) Object.defineProperty(navigator, "platform", { value: "iPad" });
  start(data.indexURL, data.kitURL).catch((error) => tell({ kind: "broken", text: String(error) }));
};
