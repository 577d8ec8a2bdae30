name: scale
range: [1, 10]
better: lower
