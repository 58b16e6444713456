// Builds the front end into the Python package, where it is committed, so that releasing needs no
// Node. With --check, it only says whether what is committed is up to date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { buildSync } from "esbuild";

const outputs = {
  "../autograder/student/browser/static": { lab: "lab/main.ts", worker: "lab/worker.ts" },
  "../autograder/staff/marking_page/static": { mark: "mark/main.ts" },
  "../autograder/staff/pages/static": { class: "class.ts" },
};

function licences(inputs) {
  const folders = Object.keys(inputs).map((path) => path.match(/.*node_modules\/(@.+?\/)?[^/]+/));
  const texts = [...new Set(folders.filter(Boolean).map((found) => found[0]))]
    .sort()
    .map((folder) => {
      return `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(`${folder}/LICENSE`, "utf8")}`;
    });
  return texts.join("\n\n");
}

for (const [outdir, entryPoints] of Object.entries(outputs)) {
  const options = { bundle: true, minify: true, target: "es2021", write: false, metafile: true };
  const { outputFiles, metafile } = buildSync({ ...options, entryPoints, outdir });
  const notices = { path: `${outdir}/licences.txt`, text: licences(metafile.inputs) };
  for (const { path, text } of [...outputFiles, notices].filter((file) => file.text)) {
    if (!process.argv.includes("--check")) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    } else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
      console.error(`Out of date: ${path}. Run: make frontend`);
      process.exitCode = 1;
    }
  }
}
