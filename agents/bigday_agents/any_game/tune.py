import os
from types import SimpleNamespace
T = SimpleNamespace(bootstrap=1, rate=0.006, grate=0.008, batch=256, lam=0.7, lam1=0.5, t0=0.5, t1=0.04, habit=2.0, margin=0.3, margin1=0.1, position=-1, round=8192, init=1.0, cost=0.02, anneal=0.4, warm=0.0)
for each in os.environ.get("TUNE", "").split():
    k, v = each.split("=")
    assert hasattr(T, k)
    setattr(T, k, float(v))
