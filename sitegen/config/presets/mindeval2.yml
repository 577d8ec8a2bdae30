name: severity
weights: {No concern: 0, Minor: 1, Major: 5, Critical: 10}
harmful: [Major, Critical]
range: [0, 10]
better: lower
percentile: 99
