# The open questions of the dense-subgraph paper: `make questions`. docs/questions.md has the answers.
studies:
  - config/studies/questions/small-sets.yaml
  - config/studies/questions/hard-phase.yaml
  - config/studies/questions/submatrix.yaml
  - config/studies/questions/censoring.yaml
  - config/studies/questions/weak-recovery.yaml
  - config/studies/questions/unknown-parameters.yaml
