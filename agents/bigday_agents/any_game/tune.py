from types import SimpleNamespace

T = SimpleNamespace(secs=0, rate=0.015, grate=0.008, batch=256, lam=0.6, lam1=0.1, t0=0.15, t1=0.05, habit=0.7, margin=0.5, margin1=0.1, round=8192, init=1.0, head=0.5, youth=100, fine=1, haste=2, mt=0.05, mr=0.001, check=1, ms=0.5, odds=3, slips=1, arate=0.004, mix=0.005)
