# Each line above `where` is a line of the input, such as `n m` or `a[n]`.
# Lines that are indented below `repeat m` come m times.
a b

where
  -1e9 <= a, b <= 1e9
  # More to choose from: sum(n) <= 2e5, s is [a-z]{n}, distinct(a), tree(n, u, v)
