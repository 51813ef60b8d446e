"""One algorithm a file. Each has `solve(problem, budget) -> Outcome`."""
