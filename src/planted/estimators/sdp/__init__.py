"""The semidefinite relaxation of the MLE for a planted set.

Hajek, Wu and Xu, "Achieving exact cluster recovery threshold via semidefinite programming": maximise
⟨A, Z⟩ over Z ⪰ 0, Z ≥ 0, Z_ii ≤ 1, tr Z = K and 1ᵀZ1 = K². docs/sdp.md describes the solver.
"""

from planted.estimators.sdp.estimators import SDP, ExactSDP

__all__ = ["SDP", "ExactSDP"]
