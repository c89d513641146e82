"""The maximum-likelihood estimator of two communities (with i.i.d. labels, the MAP), decided by proof.

docs/certificates.md proves each step.
"""

from planted.estimators.mle.verdict import is_optimal, mle

__all__ = ["is_optimal", "mle"]
