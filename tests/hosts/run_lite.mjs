// node run_lite.mjs TOOLS XLWINGS DRIVER: run a Python script in Pyodide, with that xlwings and the script's folder.
import { createRequire } from "node:module";
import path from "node:path";

const [tools, xlwings, driver] = process.argv.slice(2);
const { loadPyodide } = createRequire(path.join(tools, "index.js"))("pyodide");
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/packages/xlwings", xlwings);
pyodide.mountNodeFS("/book", path.dirname(driver));
pyodide.runPython(`
import os, runpy, sys
sys.dont_write_bytecode = True
sys.path.append("/packages")
os.chdir("/book")
runpy.run_path("${path.basename(driver)}")
`);
