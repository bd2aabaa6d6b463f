# Runs the stubgen of the active environment. The check reads only schemas, so it needs no build.
repos:
  - repo: local
    hooks:
      - id: stubgen-check
        name: stubgen check
        entry: ffi-stubgen check
        language: system
        pass_filenames: false
        always_run: true
