"""A study's metrics as functions of one trial."""

import math
from numbers import Real

import numpy as np

from planted.arrays import Array, Labels
from planted.errors import InputError
from planted.metrics.catalogue import METRICS
from planted.metrics.confusion import Confusion
from planted.seeds import Stream
from planted.study.resolved import MetricSpec
from planted.trials.trial import Scorer
from planted.usercode.calling import prepared


def scorer(spec: MetricSpec) -> Scorer:
    if spec.use is None:
        metric = METRICS[spec.name]
        return lambda confusion, *_: metric.score(confusion)
    call = prepared(spec.use)

    def score(_: Confusion, labels: Array, truth: Labels, stream: Stream) -> float:
        value = call(stream.child(spec.name), labels.astype(np.int64), truth.astype(np.int64))
        if not isinstance(value, Real | np.bool_) or math.isinf(value):
            raise InputError(f"the metric {spec.name} must return a finite number or NaN, not {value!r:.60}")
        return float(value)

    return score
