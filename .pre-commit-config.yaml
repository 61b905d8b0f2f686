# The hooks call make, so they use the same pinned tools as the tests.
repos:
  - repo: local
    hooks:
      - id: lint
        name: make lint
        entry: make lint
        language: system
        pass_filenames: false
      - id: breaking
        name: make breaking
        entry: make breaking
        language: system
        pass_filenames: false
        files: ^protos/
