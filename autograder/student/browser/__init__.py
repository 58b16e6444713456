"""The browser edition's Python, which runs in Pyodide. The page itself is built from frontend/."""
