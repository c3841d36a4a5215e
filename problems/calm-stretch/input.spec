n d
h[n]

where
  1 <= n <= 300_000
  0 <= d, h <= 1e9

where small
  n <= 100

where rising
  sorted(h)
