"""The linear programme of branch and cut, and the inequalities that tighten it."""
