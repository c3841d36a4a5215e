n
repeat n
  x y

where
  3 <= n <= 200
  0 <= x, y <= 10000
