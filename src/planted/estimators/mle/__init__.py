"""The maximum-likelihood estimator of two communities (with i.i.d. labels, the MAP), decided by proof.

docs/certificates.md proves each step.
"""

from planted.estimators.mle.verdict import MLE, is_optimal

__all__ = ["MLE", "is_optimal"]
