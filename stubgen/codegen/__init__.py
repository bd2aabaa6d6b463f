"""From schemas to Python: names, types and layout are decided, then templates print them."""
