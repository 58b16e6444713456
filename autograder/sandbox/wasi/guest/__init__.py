"""What runs inside WebAssembly, beside the worker. It may import only the standard library."""
