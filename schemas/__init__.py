"""The schemas that ship with the tool: the built-in types, the C ABI and TIRx."""
