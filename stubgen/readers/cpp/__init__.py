"""Parameter names and docs from the C++ code that registers them."""
