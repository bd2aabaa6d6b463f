"""From schemas to Python source. `pipeline` lists the passes in their order: start there."""
