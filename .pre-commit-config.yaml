# The hooks of .pre-commit-hooks.yaml, run from the working tree so that they see a changed template.
repos:
  - repo: local
    hooks:
      - id: stubgen-update
        name: stubgen update
        entry: python -m stubgen update
        language: system
        pass_filenames: false
        always_run: true
      - id: stubgen-check
        name: stubgen check
        entry: python -m stubgen check
        language: system
        pass_filenames: false
        always_run: true
